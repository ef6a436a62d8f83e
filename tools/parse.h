// The small languages inside arguments. All throw ErrorCode::invalid_argument.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/op.h"

namespace riffle::cli {

/// Says that `text` is not what was `expected`.
[[noreturn]] void refuse_text(std::string_view text, std::string_view expected);

/// The position of `text` among `names`.
std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names);

/// A decimal number from 0 up.
std::int64_t parse_count(std::string_view text);

/// A number of buckets, from 1 to Buckets::kMaxCount.
std::int64_t parse_buckets(std::string_view text);

/// "float32", or "uint8[12]" for a row.
Type parse_type(std::string_view text);

/// "float32,uint8[12]"
std::vector<Type> parse_types(std::string_view text);

/// "NAME=VALUE"
std::pair<std::string, std::string> parse_assignment(std::string_view text);

/// "NAME=VALUE" or "NAME:TYPE=VALUE". With no type, an integer is int64, or uint64 above that, and
/// any other number is a double.
std::pair<std::string, Value> parse_parameter(std::string_view text);

}  // namespace riffle::cli
