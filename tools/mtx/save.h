#pragma once

#include <string>
#include <vector>

#include "riffle/sparse.h"

namespace riffle::cli {

/// A sparse matrix as the pieces of a general coordinate file. Its values are float64, int64,
/// uint64 or bool, and read back the same.
std::vector<std::string> format_matrix(const Stream& stream, const Matrix& matrix);

}  // namespace riffle::cli
