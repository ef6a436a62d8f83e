#include "tests/support/sparse.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

namespace riffle::test {
namespace {

std::int64_t bits_of(Scalar scalar, double number) {
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  switch (scalar) {
    case Scalar::float64:
      return std::bit_cast<std::int64_t>(number);
    case Scalar::float32:
      return single;
    case Scalar::bfloat16:
      return single >> 16;
    case Scalar::float16:  // Scaled so that a float's exponent becomes a half's.
      return (single >> 16 & 0x8000) |
             std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(number) * 0x1p-112)) >> 13;
    default:
      return static_cast<std::int64_t>(number);
  }
}

Rows download_indices(const Stream& stream, const Buffer& buffer) {
  if (buffer.type() == Scalar::int64) return stream.download<std::int64_t>(buffer);
  const std::vector<std::int32_t> narrow = stream.download<std::int32_t>(buffer);
  return {narrow.begin(), narrow.end()};
}

}  // namespace

void HostMatrix::add_row(const Rows& row, Random& random, int least, int most) {
  indices.insert(indices.end(), row.begin(), row.end());
  offsets.push_back(entries());
  while (values.size() < indices.size()) {
    values.push_back(static_cast<double>(draw(random, least, most)));
  }
}

Rows random_indices(std::int64_t count, std::int64_t limit, Random& random) {
  Rows chosen;
  if (count > limit / 16) {
    for (std::int64_t index = 0; index < limit; ++index) {
      if (draw(random, 1, limit - index) <= count - std::ssize(chosen)) chosen.push_back(index);
    }
    return chosen;
  }
  std::set<std::int64_t> few;
  while (std::ssize(few) < count) few.insert(draw(random, 0, limit - 1));
  return {few.begin(), few.end()};
}

HostMatrix random_matrix(std::int64_t rows, std::int64_t columns, const Rows& lengths,
                         Random& random, int least, int most) {
  HostMatrix matrix{columns};
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t length = lengths[draw(random, 0, std::ssize(lengths) - 1)];
    matrix.add_row(random_indices(length, columns, random), random, least, most);
  }
  return matrix;
}

Column number_column(Type type, const std::vector<double>& numbers) {
  Rows bits;
  for (const double number : numbers) bits.push_back(bits_of(type.scalar(), number));
  return integer_column(type, bits);
}

std::vector<double> doubles_of(const Column& column) {
  std::vector<double> numbers(column.rows());
  for (std::int64_t row = 0; row < column.rows(); ++row) {
    numbers[row] = static_cast<double>(column.number(row));
  }
  return numbers;
}

Matrix upload(const Stream& stream, const HostMatrix& matrix, const MatrixType& type) {
  const Buffer values =
      type.value ? upload(stream, number_column(*type.value, matrix.values)) : Buffer();
  if (!type.index) return Matrix::dense(matrix.rows(), matrix.columns, values);
  return Matrix::csr(stream, matrix.rows(), matrix.columns,
                     upload(stream, integer_column(*type.index, matrix.offsets)),
                     upload(stream, integer_column(*type.index, matrix.indices)), values);
}

HostMatrix download(const Stream& stream, const Matrix& matrix) {
  HostMatrix host{matrix.columns(), download_indices(stream, matrix.offsets()),
                  download_indices(stream, matrix.indices())};
  if (matrix.values() && !matrix.values().type().is_record()) {
    host.values = doubles_of(download(stream, matrix.values()));
  }
  return host;
}

testing::AssertionResult same_matrix(const HostMatrix& actual, const HostMatrix& expected) {
  if (actual.rows() != expected.rows() || actual.columns != expected.columns) {
    return testing::AssertionFailure()
           << "the shape is " << actual.rows() << " x " << actual.columns << ", not "
           << expected.rows() << " x " << expected.columns;
  }
  const auto compare = [](const char* part, const auto& ours, const auto& theirs) {
    const auto same = [](auto a, auto b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    const auto [at, other] = std::ranges::mismatch(ours, theirs, same);
    if (at != ours.end() && other != theirs.end()) {
      return testing::AssertionFailure()
             << part << " " << at - ours.begin() << " is " << *at << ", not " << *other;
    }
    if (ours.size() == theirs.size()) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "there are " << ours.size() << " of " << part << ", not " << theirs.size();
  };
  if (auto same = compare("offset", actual.offsets, expected.offsets); !same) return same;
  if (auto same = compare("index", actual.indices, expected.indices); !same) return same;
  return compare("value", actual.values, expected.values);
}

}  // namespace riffle::test
