// A Matrix Market file as a matrix on a device.
#pragma once

#include "riffle/sparse.h"
#include "tools/mtx/file.h"

namespace riffle::cli {

/// What a matrix is wanted for. Except in an operand, an array's zeros are not entries.
enum class Role {
  operand,  ///< With its values, which must not be complex. An array is dense.
  transposed_operand,
  valued_mask,
  mask,   ///< A pattern.
  graph,  ///< A pattern, which may lack the mirror images of its entries.
};

/// Entries in one place are added, as SciPy adds them.
Matrix load_matrix(const Stream& stream, const MtxFile& file, Role role);

}  // namespace riffle::cli
