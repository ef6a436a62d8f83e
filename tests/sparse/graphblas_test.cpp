// Random masked products of random types, against SuiteSparse:GraphBLAS.
extern "C" {
#include <GraphBLAS.h>
}
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "riffle/runtime.h"
#include "tests/support/sparse.h"

namespace riffle::test {
namespace {

using enum Scalar;

std::string device_name = "auto";
int rounds = 3;
std::uint64_t seed = 0;

void require(GrB_Info status) {
  if (status != GrB_SUCCESS)
    throw std::runtime_error(fmt::format("GraphBLAS gave {}", int{status}));
}

// A type that both libraries have, with the semirings that compute in it.
struct Domain {
  Scalar scalar;
  GrB_Type type;
  std::array<GrB_Semiring, kSemiringNames.size()> semirings;
};

std::vector<Domain> domains() {
#define DOMAIN_OF(scalar, name)                                                              \
  Domain {                                                                                   \
    scalar, GrB_##name, {                                                                    \
      GxB_PLUS_TIMES_##name, GxB_MIN_PLUS_##name, GxB_MAX_PLUS_##name, GxB_PLUS_PAIR_##name, \
          GxB_LOR_LAND_BOOL                                                                  \
    }                                                                                        \
  }
  return {DOMAIN_OF(float32, FP32),  DOMAIN_OF(float64, FP64),  DOMAIN_OF(int8, INT8),
          DOMAIN_OF(int16, INT16),   DOMAIN_OF(int32, INT32),   DOMAIN_OF(int64, INT64),
          DOMAIN_OF(uint8, UINT8),   DOMAIN_OF(uint16, UINT16), DOMAIN_OF(uint32, UINT32),
          DOMAIN_OF(uint64, UINT64), {boolean, GrB_BOOL, {}}};
#undef DOMAIN_OF
}
constexpr int kLastFloat = 1;
constexpr int kLastSigned = 5;
constexpr int kBool = 10;

class Reference {
 public:
  Reference(GrB_Type type, const HostMatrix& host) {
    require(GrB_Matrix_new(&matrix, type, host.rows(), host.columns));
    if (host.entries() == 0) return;
    std::vector<GrB_Index> rows;
    for (std::int64_t row = 0; row < host.rows(); ++row) rows.resize(host.offsets[row + 1], row);
    const std::vector<GrB_Index> columns(host.indices.begin(), host.indices.end());
    require(GrB_Matrix_build_FP64(matrix, rows.data(), columns.data(), host.values.data(),
                                  rows.size(), GrB_FIRST_FP64));
  }
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  ~Reference() { GrB_Matrix_free(&matrix); }

  HostMatrix entries(const HostMatrix& shape) const {
    require(GrB_Matrix_wait(matrix, GrB_MATERIALIZE));  // Sorts each row.
    GrB_Index count = shape.entries() + 1;
    std::vector<GrB_Index> rows(count);
    std::vector<GrB_Index> columns(count);
    HostMatrix host{shape.columns, Rows(shape.offsets.size()), {}, std::vector<double>(count)};
    require(GrB_Matrix_extractTuples_FP64(rows.data(), columns.data(), host.values.data(), &count,
                                          matrix));
    host.values.resize(count);
    host.indices.assign(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(count));
    for (GrB_Index at = 0; at < count; ++at) ++host.offsets[rows[at] + 1];
    std::partial_sum(host.offsets.begin(), host.offsets.end(), host.offsets.begin());
    return host;
  }

  GrB_Matrix matrix = nullptr;
};

// The values keep every sum exact, so that its order cannot show. Only signed types meet negative
// ones, since Riffle's min and max saturate where GraphBLAS wraps.
void check_round(const Stream& stream, std::size_t semiring, Random& random) {
  static const std::vector<Domain> all = domains();
  const bool negative = draw(random, 0, 1) == 1;
  const auto any = [&](int last) { return all[draw(random, 0, negative ? kLastSigned : last)]; };
  const bool logical = kSemiringNames[semiring] == "or_and";
  const Domain inner = any(kBool - 1);
  const Scalar operand = logical ? boolean : inner.scalar;
  const Domain output = any(kBool);
  std::string types = fmt::format("in {} to {}", Type(operand).name(), Type(output.scalar).name());

  struct Part {
    HostMatrix host;
    Matrix ours;
    GrB_Type type;
  };
  const auto part = [&](std::int64_t rows, std::int64_t columns, Rows lengths, bool may_be_dense) {
    const std::int64_t kind = draw(random, may_be_dense ? 0 : 1, 5);
    const Domain value = kind == 1 ? all[kBool] : any(kBool);
    MatrixType type{draw(random, 0, 1) == 0 ? int32 : int64, value.scalar};
    if (kind == 0) lengths = {columns};
    HostMatrix host = random_matrix(rows, columns, lengths, random, negative ? -7 : 0, 7);
    const bool floating = value.scalar == all[0].scalar || value.scalar == all[kLastFloat].scalar;
    for (double& number : host.values) number = kind == 1 ? 1 : number / (floating ? 4 : 1);
    if (kind == 0) type.index.reset();
    if (kind == 1) type.value.reset();
    types += fmt::format(", {} of {}", type.index ? type.index->name() : "dense",
                         type.value ? type.value->name() : "nothing");
    return Part{host, upload(stream, host, type), value.type};
  };
  const std::int64_t rows = draw(random, 1, 90);
  const std::int64_t columns = draw(random, 1, 90);
  const std::int64_t inside = draw(random, 1, 3000);
  const Rows lengths{0, 1, 4, 12, 50, 200, inside / 2};
  const Part a = part(rows, inside, lengths, true);
  const Part b = part(columns, inside, lengths, true);
  const Part mask = part(rows, columns, {0, 1, 5, 40}, false);
  const bool valued = draw(random, 0, 1) == 1;

  const Reference theirs(output.type, {columns, Rows(rows + 1)});
  require(GrB_mxm(theirs.matrix, Reference(mask.type, mask.host).matrix, nullptr,
                  inner.semirings[semiring], Reference(a.type, a.host).matrix,
                  Reference(b.type, b.host).matrix, valued ? GrB_DESC_T1 : GrB_DESC_ST1));
  const Product ours = masked_product(
      stream, a.ours, b.ours, valued ? Mask::valued(mask.ours) : Mask(mask.ours),
      Semiring::named(kSemiringNames[semiring]).on(operand, operand).in(operand).to(output.scalar));
  EXPECT_TRUE(same_matrix(download(stream, ours.matrix(stream)), theirs.entries(mask.host)))
      << types;
}

TEST(graphblas, combines_repeated_triplets_alike) {
  const Stream stream = Runtime().device(device_name).stream();
  Random random(seed);
  const HostMatrix shape{300, Rows(11), Rows(5000)};
  std::vector<GrB_Index> rows;
  std::vector<GrB_Index> columns;
  std::vector<double> values;
  while (std::ssize(values) < shape.entries()) {
    rows.push_back(draw(random, 0, shape.rows() - 1));
    columns.push_back(draw(random, 0, shape.columns - 1));
    values.push_back(static_cast<double>(draw(random, -7, 7)));
  }
  const Triplets entries{stream.upload(rows).as(int64), stream.upload(columns).as(int64),
                         stream.upload(values)};
  for (const auto& [monoid, op] : {std::pair("plus", GrB_PLUS_FP64),
                                   {"times", GrB_TIMES_FP64},
                                   {"min", GrB_MIN_FP64},
                                   {"max", GrB_MAX_FP64}}) {
    const Reference theirs(GrB_FP64, {shape.columns, shape.offsets});
    require(GrB_Matrix_build_FP64(theirs.matrix, rows.data(), columns.data(), values.data(),
                                  values.size(), op));
    const Matrix ours =
        Matrix::from_triplets(stream, shape.rows(), shape.columns, entries, Monoid::named(monoid));
    EXPECT_TRUE(same_matrix(download(stream, ours), theirs.entries(shape))) << monoid;
  }
}

class Products : public testing::TestWithParam<std::size_t> {};

TEST_P(Products, agree) {
  const Stream stream = Runtime().device(device_name).stream();
  Random random(seed * kSemiringNames.size() + GetParam());
  for (int round = 0; round < rounds; ++round) check_round(stream, GetParam(), random);
}

INSTANTIATE_TEST_SUITE_P(graphblas, Products, testing::Range(std::size_t{0}, kSemiringNames.size()),
                         [](const auto& test) { return std::string(kSemiringNames[test.param]); });

}  // namespace
}  // namespace riffle::test

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  CLI::App app("Checks masked products against GraphBLAS. GoogleTest's flags work too.");
  app.add_option("--device", riffle::test::device_name, "The device (default: auto)");
  app.add_option("--rounds", riffle::test::rounds,
                 "Products for each semiring; a GPU compiles each");
  app.add_option("--seed", riffle::test::seed, "Varies the matrices and their types");
  CLI11_PARSE(app, argc, argv);
  riffle::test::require(GrB_init(GrB_NONBLOCKING));
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::fprintf(stderr, "riffle_graphblas_tests: %s\n", error.what());
  return 1;
}
