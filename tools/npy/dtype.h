// NumPy's types and shapes in Riffle's terms.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "riffle/type.h"
#include "tools/npy/literal.h"

namespace riffle::cli {

/// The type of one element. Times are int64, a string is a row of its code units, and a type with
/// no C++ counterpart is a row of bytes.
struct Dtype {
  enum class Time { none, date, span };

  std::string descr;  ///< The header's literal, which an output repeats.
  Scalar scalar = Scalar::uint8;
  std::int64_t bytes = 0;
  bool is_row = false;   ///< Whether operators index it.
  bool swapped = false;  ///< Whether its scalars are in the other byte order than this machine's.
  Time time = Time::none;
};

Dtype parse_dtype(const Literal& descr);
std::vector<std::int64_t> parse_shape(const Literal& shape);

/// The size of an array. Refuses one that overflows.
std::int64_t array_bytes(std::span<const std::int64_t> shape, std::int64_t element_bytes);

}  // namespace riffle::cli
