// The banner and the size line of a Matrix Market file.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tools/mtx/scanner.h"

namespace riffle::cli {

enum class Field { real, integer, unsigned_integer, complex, pattern };
inline constexpr std::array<std::string_view, 5> kFieldNames{"real", "integer", "unsigned-integer",
                                                             "complex", "pattern"};
enum class Symmetry { general, symmetric, skew, hermitian };

struct MtxHeader {
  bool is_array = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;  ///< Those listed, without their mirror images.
  std::int64_t size_line = 0;
};

/// Takes the header from the start of a whole file.
MtxHeader take_mtx_header(Scanner& file);

}  // namespace riffle::cli
