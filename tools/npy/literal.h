// The part of Python's literal syntax that .npy headers use.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace riffle::cli {

/// A parsed value, which points into the text that it came from.
struct Literal {
  enum class Kind { string, integer, boolean, tuple, list, dict };

  Kind kind = Kind::string;
  std::string_view source;     ///< As written.
  std::string_view string;     ///< Without its quotes; escapes stay as written.
  std::int64_t integer = 0;    ///< Never negative; 0 or 1 for a boolean.
  std::vector<Literal> items;  ///< A dict's keys and values alternate.
};

Literal parse_literal(std::string_view text);

}  // namespace riffle::cli
