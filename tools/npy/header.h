// The header of NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/npy/dtype.h"

namespace riffle::cli {

struct NpyHeader {
  Dtype dtype;
  std::vector<std::int64_t> shape;
  bool fortran_order = false;
  bool utf8 = false;  ///< Field names are UTF-8 in version 3, and Latin-1 before.

  std::size_t data_bytes() const { return array_bytes(shape, dtype.bytes); }
};

/// Removes the header from the front of a whole file, and checks that the rest holds the data.
NpyHeader take_npy_header(std::string_view& file);

/// What precedes this array's data, in C order, in a file.
std::string format_npy_header(const NpyHeader& header);

}  // namespace riffle::cli
