#include "tests/conformance/sparse_problem.h"

#include <bit>

namespace riffle::test {
namespace {

using enum Scalar;

struct Affine {
  std::uint16_t times;
  std::uint16_t plus;
};

double number_of(unsigned times, unsigned plus) {
  return std::bit_cast<std::uint32_t>(
      Affine{static_cast<std::uint16_t>(times), static_cast<std::uint16_t>(plus)});
}

double compose(double earlier, double later) {
  const auto f = std::bit_cast<Affine>(static_cast<std::uint32_t>(earlier));
  const auto g = std::bit_cast<Affine>(static_cast<std::uint32_t>(later));
  return number_of(unsigned{f.times} * g.times, unsigned{f.plus} * g.times + g.plus);
}

double add(double a, double b) { return a + b; }

}  // namespace

Ring float_ring() {
  return {Semiring::plus_times(),
          {int32, float32},
          {int32, float32},
          {int32, {}},
          [](double a, double b) { return a * b; },
          add};
}

Ring pair_ring() {
  return {Semiring::plus_pair(),
          {int32, {}},
          {int32, {}},
          {int32, {}},
          [](double, double) { return 1.0; },
          add};
}

Ring affine_ring() {
  const Monoid then("compose(a, b)", "Affine{1, 0}", R"(
      struct Affine { uint16_t times, plus; };
      Affine compose(Affine f, Affine g) {
        return {uint16_t(1U * f.times * g.times), uint16_t(1U * f.plus * g.times + g.plus)};
      })");
  const Op map = Op("Affine{uint16_t(2 * x0 + 1), uint16_t(x1 + shift)}").with("shift", 3);
  return {Semiring(then.in(Type::of<Affine>()), map),
          {int64, uint8},
          {int32, float64},
          {int64, {}},
          [](double a, double b) {
            return number_of(static_cast<unsigned>(2 * a + 1), static_cast<unsigned>(b + 3));
          },
          compose};
}

Ring with_dense(Ring ring, bool a, bool b) {
  if (a) ring.a.index.reset();
  if (b) ring.b.index.reset();
  return ring;
}

SparseProblem mixed_problem(const Ring& ring, Random& random) {
  const std::int64_t columns = scaled(601, 5'003);
  const std::int64_t rows = scaled(16, 120);
  const Rows lengths{0, 1, 3, 8, 17, 33, 64, 130, columns / 4, columns / 2};
  const auto operand = [&](const MatrixType& type, std::int64_t count) {
    HostMatrix matrix{columns};
    for (std::int64_t row = 0; row < count; ++row) {
      // A multiple of 3 reaches the longest rows early, and 10 rows have every length.
      const std::int64_t length = type.index ? lengths[row * 3 % lengths.size()] : columns;
      matrix.add_row(random_indices(length, columns, random), random);
    }
    return matrix;
  };
  HostMatrix mask{rows + 3};
  const Rows uses{rows, 2, rows / 2, rows + 3, 0, 1, rows};
  for (std::int64_t row = 0; row < rows; ++row) {
    mask.add_row(random_indices(uses[row % uses.size()], mask.columns, random), random, 0, 1);
  }
  return {operand(ring.a, rows), operand(ring.b, rows + 3), mask};
}

HostMatrix reference_product(const Ring& ring, const SparseProblem& problem) {
  const auto& [a, b, mask] = problem;
  HostMatrix product{mask.columns};
  for (std::int64_t row = 0; row < mask.rows(); ++row) {
    for (std::int64_t entry = mask.offsets[row]; entry < mask.offsets[row + 1]; ++entry) {
      if (ring.mask.value && mask.values[entry] == 0) continue;
      const std::int64_t column = mask.indices[entry];
      std::optional<double> sum;
      std::int64_t j = b.offsets[column];
      for (std::int64_t i = a.offsets[row]; i < a.offsets[row + 1]; ++i) {
        while (j < b.offsets[column + 1] && b.indices[j] < a.indices[i]) ++j;
        if (j == b.offsets[column + 1] || b.indices[j] != a.indices[i]) continue;
        const double term =
            ring.multiply(ring.a.value ? a.values[i] : 1, ring.b.value ? b.values[j] : 1);
        sum = sum ? ring.add(*sum, term) : term;
      }
      if (!sum) continue;
      product.indices.push_back(column);
      product.values.push_back(*sum);
    }
    product.offsets.push_back(product.entries());
  }
  return product;
}

Operands::Operands(const Stream& stream, const Ring& ring, const SparseProblem& problem)
    : a(upload(stream, problem.a, ring.a)),
      b(upload(stream, problem.b, ring.b)),
      mask(Mask::valued(upload(stream, problem.mask, ring.mask))) {}

std::vector<double> result_numbers(const Stream& stream, const Buffer& values) {
  Column column = download(stream, values);
  if (column.type.is_record()) column.type = uint32;
  return doubles_of(column);
}

HostMatrix download(const Stream& stream, const Product& product) {
  const Matrix matrix = product.matrix(stream);
  HostMatrix host = download(stream, matrix.with_values({}));
  host.values = result_numbers(stream, matrix.values());
  return host;
}

Options tuned(const Stream& stream, const Policy& tuning) {
  const std::vector<Knob> knobs = stream.device().knobs();
  for (const auto& [name, value] : tuning) {
    if (std::ranges::find(knobs, name, &Knob::name) == knobs.end()) {
      throw Error(ErrorCode::unsupported, "the plugin has no knob " + name);
    }
  }
  return {.tuning = tuning};
}

testing::AssertionResult multiplies(const Stream& stream, const Ring& ring,
                                    const SparseProblem& problem, const Policy& tuning) {
  const auto [a, b, mask] = Operands(stream, ring, problem);
  const Product product = masked_product(stream, a, b, mask, ring.semiring, tuned(stream, tuning));
  return same_matrix(download(stream, product), reference_product(ring, problem))
         << " with " << testing::PrintToString(tuning);
}

}  // namespace riffle::test
