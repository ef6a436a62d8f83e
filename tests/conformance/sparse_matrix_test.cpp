// Building matrices and vectors.
#include "tests/conformance/sparse_problem.h"

namespace riffle::test {
namespace {

using enum Scalar;
using Places = std::map<std::array<std::int64_t, 2>, double>;

HostMatrix matrix_of(const Places& places, std::int64_t rows, std::int64_t columns) {
  HostMatrix matrix{columns};
  for (const auto& [place, value] : places) {
    matrix.offsets.resize(place[0] + 1, matrix.entries());
    matrix.indices.push_back(place[1]);
    matrix.values.push_back(value);
  }
  matrix.offsets.resize(rows + 1, matrix.entries());
  return matrix;
}

Buffer indices(const Context& context, const Rows& numbers, Type type = int32) {
  return upload(context.stream, integer_column(type, numbers));
}

void check_triplets(Context& context, const MatrixType& type, const Monoid& repeats,
                    double (*combine)(double, double), std::int64_t stride = 1) {
  const std::int64_t count = scaled(1'500, 60'000);
  const std::int64_t rows = 300;
  const std::int64_t columns = count / rows;
  Rows row;
  Rows column;
  std::vector<double> values;
  Places places;
  for (std::int64_t at = 0; at < count; ++at) {
    row.push_back(draw(context.random, 2, rows - 3));
    column.push_back(draw(context.random, 0, columns - 1) * stride);
    values.push_back(static_cast<double>(draw(context.random, 0, 2)));
    const auto [place, is_new] = places.insert({{row.back(), column.back()}, values.back()});
    if (!is_new) place->second = combine(place->second, values.back());
  }
  HostMatrix expected = matrix_of(places, rows, columns * stride);
  if (!type.value) expected.values.clear();
  const Type index = type.index.value_or(int32);
  const Matrix matrix = Matrix::from_triplets(
      context.stream, rows, columns * stride,
      {indices(context, row, index), indices(context, column, index),
       type.value ? upload(context.stream, number_column(*type.value, values)) : Buffer()},
      repeats);
  EXPECT_EQ(shape_of(matrix, matrix, matrix).a.value, type.value);
  EXPECT_EQ(matrix.offsets().type(), index);
  EXPECT_TRUE(same_matrix(download(context.stream, matrix), expected));
}

CONFORMANCE_TEST(sparse_matrix, triplets_are_sorted_and_combined) {
  check_triplets(
      context, {int32, float32}, Monoid::plus(), [](double a, double b) { return a + b; }, 1'000);
}

CONFORMANCE_TEST_FROM(normal, sparse_matrix, repeats_take_any_monoid) {
  const auto later = [](double, double b) { return b; };
  check_triplets(context, {int64, {}}, Monoid::plus(), later, std::int64_t{1} << 55);
  check_triplets(context, {int64, int16}, Monoid("b < 0 ? a : b", "-1"), later);
  check_triplets(context, {int64, int16}, Monoid::times(),
                 [](double a, double b) { return a * b; });
  check_triplets(context, {int64, int16}, Monoid::max(),
                 [](double a, double b) { return std::max(a, b); });
}

CONFORMANCE_TEST(sparse_matrix, pairs_make_a_vector) {
  const Stream& stream = context.stream;
  const Vector vector = Vector::from_pairs(stream, 1000, indices(context, {700, 3, 700, 5}),
                                           stream.upload(std::vector{1.F, 2.F, 4.F, 8.F}));
  EXPECT_EQ(vector.size(), 1000);
  EXPECT_EQ(stream.download<std::int32_t>(vector.indices()), (std::vector{3, 5, 700}));
  EXPECT_EQ(stream.download<float>(vector.values()), (std::vector{2.F, 8.F, 5.F}));
}

CONFORMANCE_TEST_FROM(normal, sparse_matrix, a_lone_value_is_not_converted) {
  const Stream& stream = context.stream;
  const Vector vector =
      Vector::from_pairs(stream, 9, indices(context, {1, 4, 4, 7}),
                         stream.upload(std::vector{2.5F, 3.F, 0.F, 8.F}), Monoid::logical_or());
  EXPECT_EQ(stream.download<float>(vector.values()), (std::vector{2.5F, 1.F, 8.F}));
}

CONFORMANCE_TEST(sparse_matrix, ordered_triplets_may_be_overwritten) {
  const Stream& stream = context.stream;
  const Triplets entries{indices(context, {0, 2}), indices(context, {0, 0}),
                         stream.upload(std::vector{3.F, 5.F})};
  const Matrix column = Matrix::from_triplets(stream, 3, 1, entries);
  for (const Buffer& part : {entries.rows, entries.columns, entries.values}) stream.fill(part, 99);
  EXPECT_TRUE(same_matrix(download(stream, column), {1, {0, 1, 1, 2}, {0, 0}, {3, 5}}));
  const Matrix row = transpose(stream, column);
  stream.fill(column.values(), 99);
  EXPECT_TRUE(same_matrix(download(stream, row), {3, {0, 2}, {0, 2}, {3, 5}}));
}

CONFORMANCE_TEST(sparse_matrix, no_entries) {
  for (const std::int64_t size : {0, 4}) {
    const Buffer none = indices(context, {});
    const Matrix matrix = Matrix::from_triplets(context.stream, size, size, {none, none});
    for (const Matrix& made :
         {matrix, transpose(context.stream, matrix), lower_by_degree(context.stream, matrix)}) {
      EXPECT_TRUE(same_matrix(download(context.stream, made), matrix_of({}, size, size)));
    }
  }
}

CONFORMANCE_TEST(sparse_matrix, transposes) {
  const Stream& stream = context.stream;
  const HostMatrix matrix = random_matrix(40, 700, {0, 1, 30, 200}, context.random);
  Places places;
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (std::int64_t at = matrix.offsets[row]; at < matrix.offsets[row + 1]; ++at) {
      places[{matrix.indices[at], row}] = matrix.values[at];
    }
  }
  const Matrix turned = transpose(stream, upload(stream, matrix, {int32, float32}));
  EXPECT_TRUE(same_matrix(download(stream, turned), matrix_of(places, 700, 40)));
}

CONFORMANCE_TEST_FROM(normal, sparse_matrix, transposes_dense) {
  const Stream& stream = context.stream;
  const Matrix turned =
      transpose(stream, Matrix::dense(2, 3, stream.upload(std::vector{1, 2, 3, 4, 5, 6})));
  EXPECT_EQ(turned.rows(), 3);
  EXPECT_EQ(stream.download<int>(turned.values()), (std::vector{1, 4, 2, 5, 3, 6}));
}

CONFORMANCE_TEST_FROM(normal, sparse_matrix, lower_by_degree) {
  // A loop at 0, 0-3 both ways, and 1-2, 1-3, 2-3, 3-4 one way. By degree: 3, 1, 2, 0, 4.
  const HostMatrix graph{5, {0, 2, 4, 4, 7, 7}, {0, 3, 2, 3, 0, 2, 4}};
  // The same edges above the diagonal alone, with loops at 0 and 4.
  const HostMatrix upper{5, {0, 2, 4, 5, 6, 7}, {0, 3, 2, 3, 3, 4, 4}};
  for (const HostMatrix& form : {graph, upper}) {
    const Matrix lower = lower_by_degree(context.stream, upload(context.stream, form, {int64, {}}));
    EXPECT_TRUE(
        same_matrix(download(context.stream, lower), {5, {0, 0, 1, 3, 4, 5}, {0, 0, 1, 0, 0}}));
  }
  EXPECT_REFUSED(lower_by_degree(context.stream, upload(context.stream, {2, {0, 0}}, {int32, {}})),
                 "square", "1 x 2");
}

CONFORMANCE_TEST(sparse_matrix, views_are_checked) {
  const Stream& stream = context.stream;
  for (const Type type : {int32, int64}) {
    const auto csr = [&](const Rows& offsets, const Rows& columns) {
      return Matrix::csr(stream, 3, 5, indices(context, offsets, type),
                         indices(context, columns, type));
    };
    EXPECT_EQ(csr({0, 2, 2, 4}, {3, 4, 0, 3}).entries(), 4);
    EXPECT_REFUSED(csr({0, 2, 2, 4}, {3, 4, 3, 0}), "index 3, in row 2, is 0", "from_triplets");
    EXPECT_REFUSED(csr({0, 2, 2, 4}, {3, 3, 0, 3}), "index 1, in row 0, is 3, after 3");
    EXPECT_REFUSED(csr({0, 2, 2, 4}, {3, 5, 0, 3}), "index 1, in row 0, is 5", "5 columns");
    EXPECT_REFUSED(csr({0, 2, 2, 4}, {3, 4, -1, 3}), "index 2, in row 2, is -1");
    EXPECT_REFUSED(csr({1, 2, 2, 4}, {3, 4, 0, 3}), "offset 0 is 1");
    EXPECT_REFUSED(csr({0, 9, 2, 4}, {3, 4, 0, 3}), "offset 2 is 2", "9");
    EXPECT_REFUSED(csr({0, 2, 2, 5}, {3, 4, 0, 3}), "offset 3", "is 5", "4 indices");
    EXPECT_REFUSED(csr({0, 2, 4}, {3, 4, 0, 3}), "3 offsets", "need 4");
    EXPECT_REFUSED(Vector::sparse(stream, 9, indices(context, {1, 7, 2}, type)), "index 2 is 2");
    EXPECT_REFUSED(Vector::sparse(stream, 7, indices(context, {1, 7}, type)), "index 1 is 7");
  }
  const Buffer offsets = indices(context, {0, 1});
  const Buffer one = indices(context, {0});
  EXPECT_EQ(Matrix::csr(stream, 1, 1, offsets, one).indices().data(), one.data());
  EXPECT_REFUSED(Matrix::csr(stream, 1, 1, offsets, one, offsets), "2 values", "1 entries");
  EXPECT_REFUSED(Matrix::csr(stream, 1, 1, offsets, indices(context, {0}, int64)), "int32",
                 "int64");
  EXPECT_REFUSED(Matrix::csr(stream, 1, 1, offsets.as(uint32), one.as(uint32)), "uint32");
  EXPECT_REFUSED(Matrix::csr(stream, 1, 1LL << 31, offsets, one), "use int64");
  EXPECT_REFUSED(Matrix::csr(stream, -1, 1, offsets, one), "-1 x 1");
  EXPECT_REFUSED(Matrix::csr(stream, 1, 1, {}, one), "offsets");
  EXPECT_REFUSED(Matrix::dense(2, 2, offsets), "2 x 2", "2 values");
  EXPECT_REFUSED(Matrix::dense(1LL << 32, 1LL << 32, one.slice(0, 0)), "0 values");
}

CONFORMANCE_TEST(sparse_matrix, triplets_are_checked) {
  const auto build = [&](const Rows& rows, const Rows& columns) {
    return Matrix::from_triplets(context.stream, 3, 5,
                                 {indices(context, rows), indices(context, columns)});
  };
  EXPECT_REFUSED(build({0, 3}, {1, 1}), "entry 1 is at (3, 1)", "3 rows");
  EXPECT_REFUSED(build({0, 1, 2}, {1, 1, -4}), "entry 2 is at (2, -4)");
  EXPECT_REFUSED(build({0, 1}, {1}), "2 row numbers", "1 column");
}

}  // namespace
}  // namespace riffle::test
