// What the ways to build a matrix all check.
#pragma once

#include "riffle/sparse.h"

namespace riffle::detail {

void check_shape(std::int64_t rows, std::int64_t columns);

// Refuses index buffers that are missing, elsewhere, or not of one type that can number the
// matrix's rows, columns and entries; and values that are not one for each of `indices`.
void check_sparse_parts(const Stream& stream, std::int64_t rows, std::int64_t columns,
                        const Buffer& row_part, const char* row_role, const Buffer& indices,
                        const Buffer& values);

void expect_sparse(const Matrix& matrix, const char* role);

}  // namespace riffle::detail
