#include <cmath>

#include "tests/conformance/sparse_problem.h"

namespace riffle::test {
namespace {

Vector upload_vector(const Stream& stream, const HostMatrix& row, const MatrixType& type) {
  const Matrix matrix = upload(stream, row, type);
  return matrix.is_dense() ? Vector::dense(matrix.values())
                           : Vector::sparse(stream, row.columns, matrix.indices(), matrix.values());
}

void check_lengths(Context& context, const Ring& ring, double identity, const Policy& tuning = {}) {
  const Stream& stream = context.stream;
  const std::int64_t size = scaled(5'003, 200'003);
  for (const auto [left, right] : {std::array<std::int64_t, 2>{0, 0},
                                   {0, 9},
                                   {1, 1},
                                   {1, size},
                                   {size / 3, 70},
                                   {900, 1100},
                                   {size / 2, size / 3}}) {
    const auto row = [&](const MatrixType& type, std::int64_t length) {
      return random_matrix(1, size, {type.index ? length : size}, context.random);
    };
    const SparseProblem problem{row(ring.a, left), row(ring.b, right), {1, {0, 1}, {0}}};
    const std::vector<double> expected = reference_product(ring, problem).values;
    const SparseDot dot =
        sparse_dot(stream, upload_vector(stream, problem.a, ring.a),
                   upload_vector(stream, problem.b, ring.b), ring.semiring, tuned(stream, tuning));
    EXPECT_EQ(stream.read<bool>(dot.present), !expected.empty()) << left << " with " << right;
    EXPECT_EQ(result_numbers(stream, dot.value)[0], expected.empty() ? identity : expected[0])
        << left << " with " << right;
    if (!ring.a.index && !ring.b.index) break;
  }
}

CONFORMANCE_TEST(sparse_dot, sparse_vectors) {
  check_lengths(context, float_ring(), 0);
  check_lengths(context, affine_ring(), 1);
}

CONFORMANCE_TEST(sparse_dot, a_dense_vector) {
  check_lengths(context, with_dense(affine_ring(), true, false), 1);
}

CONFORMANCE_TEST_FROM(normal, sparse_dot, other_kinds) {
  check_lengths(context, pair_ring(), 0);
  check_lengths(context, with_dense(float_ring(), false, true), 0);
  check_lengths(context, with_dense(float_ring(), true, true), 0);
  Ring nearest = float_ring();
  nearest.semiring = Semiring::min_plus();
  nearest.multiply = nearest.add;
  nearest.add = [](double a, double b) { return std::min(a, b); };
  check_lengths(context, nearest, INFINITY);
}

CONFORMANCE_TEST_FROM(normal, sparse_dot, any_method_may_be_asked_for) {
  for (const std::string& method : kSparseMethods) {
    check_lengths(context, affine_ring(), 1, {{"dot_method", method}});
  }
}

CONFORMANCE_TEST_FROM(normal, sparse_dot, a_long_sum_keeps_its_precision) {
  const std::int64_t size = 1 << 24;
  const Vector tenths = Vector::dense(context.stream.upload(std::vector(size, 0.1F)));
  const SparseDot dot = sparse_dot(context.stream, tenths, tenths, Semiring::plus_times());
  EXPECT_NEAR(context.stream.read<float>(dot.value) / (0.01 * size), 1, 2e-5);
}

CONFORMANCE_TEST(sparse_dot, the_callers_outputs_and_scratch) {
  const Stream& stream = context.stream;
  const Ring ring = float_ring();
  const Vector a = upload_vector(stream, {9, {0, 3}, {1, 4, 8}, {2, 3, 4}}, ring.a);
  const Vector b = upload_vector(stream, {9, {0, 3}, {0, 4, 8}, {5, 6, 7}}, ring.b);
  const SparseDot output{stream.allocate<float>(1), stream.allocate<bool>(1)};
  const auto bytes = scratch_bytes(context.device, shape_of(a, b), ring.semiring);
  const Buffer scratch = stream.allocate<std::uint8_t>(static_cast<std::int64_t>(bytes));
  stream.fill(scratch, 0xa5);
  sparse_dot_into(stream, a, b, ring.semiring, output, {.scratch = scratch});
  EXPECT_EQ(stream.read<float>(output.value), 3 * 6 + 4 * 7);

  EXPECT_REFUSED(sparse_dot(stream, a, Vector::dense(b.values()), ring.semiring), "size 9", "b 3");
  EXPECT_REFUSED(
      sparse_dot_into(stream, a, b, ring.semiring, {a.values().slice(0, 1), output.present}),
      "the value overlaps a");
  EXPECT_REFUSED(sparse_dot_into(stream, a, b, ring.semiring, {output.value, {}}), "present");
}

}  // namespace
}  // namespace riffle::test
