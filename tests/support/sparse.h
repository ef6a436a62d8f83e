// Sparse matrices in host memory, whose values are numbers that any type holds exactly.
#pragma once

#include "riffle/sparse.h"
#include "tests/support/table.h"

namespace riffle::test {

// A dense matrix is one that has every entry.
struct HostMatrix {
  std::int64_t columns = 0;
  Rows offsets{0};
  Rows indices = {};
  std::vector<double> values = {};

  std::int64_t rows() const { return std::ssize(offsets) - 1; }
  std::int64_t entries() const { return std::ssize(indices); }
  // Its values are whole numbers from `least` to `most`.
  void add_row(const Rows& row, Random& random, int least = 0, int most = 7);
};

// `count` distinct numbers below `limit`, rising.
Rows random_indices(std::int64_t count, std::int64_t limit, Random& random);

// Each row's length is one of `lengths`, or all the columns if that is fewer.
HostMatrix random_matrix(std::int64_t rows, std::int64_t columns, const Rows& lengths,
                         Random& random, int least = 0, int most = 7);

// The numbers as scalars of this type. A 16-bit float must hold each exactly.
Column number_column(Type type, const std::vector<double>& numbers);
std::vector<double> doubles_of(const Column& column);

Matrix upload(const Stream& stream, const HostMatrix& matrix, const MatrixType& type);
// With no values unless they are scalars.
HostMatrix download(const Stream& stream, const Matrix& matrix);

// NaN equals NaN. A failure shows the first entry that differs.
testing::AssertionResult same_matrix(const HostMatrix& actual, const HostMatrix& expected);

}  // namespace riffle::test
