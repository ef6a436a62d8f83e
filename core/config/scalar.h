// Words, numbers and flags as a user writes them, in a file, a variable or a call.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace riffle::detail {

inline constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

template <class T>
struct Located {
  T value;
  std::string origin;  // "file:line"
};

using Text = Located<std::string>;
using Words = std::span<const std::string_view>;

// Throws ErrorCode::bad_config, as do the parsers below. Their `name` says what the text is for.
[[noreturn]] void refuse_at(std::string_view origin, std::string_view problem);

std::string lower_case(std::string_view text);
// The user's text for a message: quoted, and cut if long.
std::string in_quotes(std::string_view text);
// For a message on an unknown word: the nearest of `known`, and then all of them.
std::string suggest(std::string_view word, Words known);

// The place of `text` in `known`, in any letter case.
std::size_t parse_word(const Text& text, std::string_view name, Words known);
std::int64_t parse_integer(const Text& text, std::string_view name, std::int64_t min,
                           std::int64_t max);
bool parse_flag(const Text& text, std::string_view name);

}  // namespace riffle::detail
