// Built-in operators on every scalar type.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

// Numbers at which a comparison made in the wrong type goes wrong.
std::vector<Value> landmarks() {
  using Int64 = std::numeric_limits<std::int64_t>;
  using Double = std::numeric_limits<double>;
  // clang-format off
  return {0, -0.0, true, -1, 9.5, -9.5F, 0.1, 0.1F, 127, -128, 255U, 300, -32769, 65504.0F, 65535,
          0x1p-24, 0x1p-25, 1e-40, Double::denorm_min(), (1 << 24) + 1, 0x1p31, -0x1p31F,
          0xffffffffU, (std::int64_t{1} << 53) + 1, Int64::min(), Int64::max(), 0x1p63, -0x1p63,
          std::uint64_t{1} << 63, ~std::uint64_t{0}, 0x1p64F, 1e39, Double::lowest(),
          Double::infinity(), -Double::infinity(), Double::quiet_NaN()};
  // clang-format on
}

// The bits of a scalar at or beside `number`, in the low end of the result.
std::uint64_t bits_near(Scalar scalar, long double number) {
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(number));
  switch (scalar) {
    case Scalar::float64:
      return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    case Scalar::float32:
      return single;
    case Scalar::bfloat16:
      return single >> 16;
    case Scalar::float16: {
      // Scaling lines up float's exponent, and its subnormals, with half's.
      const float scaled_down = std::fabs(static_cast<float>(number)) * 0x1p-112F;
      return (single >> 16 & 0x8000) |
             std::min(std::bit_cast<std::uint32_t>(scaled_down) >> 13, 0x7c00U);
    }
    default:
      if (!(number >= -0x1p63L && number < 0x1p64L)) return 0;
      return number < 0 ? static_cast<std::int64_t>(number) : static_cast<std::uint64_t>(number);
  }
}

// The neighbours of each landmark, then random bits; and every value of a narrow type.
Column telling_column(Scalar scalar, Random& random) {
  const Type type(scalar);
  std::vector<std::uint64_t> items;
  for (const Value& value : landmarks()) {
    const std::uint64_t bits = bits_near(scalar, value.exact());
    items.insert(items.end(), {bits - 1, bits, bits + 1});
  }
  const std::uint64_t every = type.bytes() == 2 ? scaled(256, 65536) : 256;
  for (std::uint64_t bits = 0; bits < every; ++bits) items.push_back(bits);

  Column column = random_column(type, std::ssize(items) + 300, random);
  for (std::int64_t row = 0; row < std::ssize(items); ++row) {
    std::memcpy(column.at(row), &items[row], type.bytes());
  }
  return column;
}

struct Comparison {
  std::string_view name;
  Op (*make)(Value);
  std::function<bool(long double, long double)> holds;
};

void check_comparison(Context& context, const Variant& variant, Scalar scalar,
                      const Comparison& comparison) {
  const Column column = telling_column(scalar, context.random);
  std::vector<long double> numbers(column.rows());
  for (std::int64_t row = 0; row < column.rows(); ++row) numbers[row] = column.number(row);
  for (const Value& value : landmarks()) {
    SCOPED_TRACE(
        fmt::format("{}({} {})", comparison.name, Type(value.scalar()).name(), value.exact()));
    const Selection selected = mask_of(column.rows(), [&](std::int64_t row) {
      return comparison.holds(numbers[row], value.exact());
    });
    check(context.stream, variant, {{column}, comparison.make(value), selected});
  }
}

void check_orderings(Context& context, const Variant& variant, Scalar scalar) {
  for (const Comparison& comparison :
       {Comparison{"less", Op::less, std::less{}},
        Comparison{"less_equal", Op::less_equal, std::less_equal{}},
        Comparison{"greater", Op::greater, std::greater{}},
        Comparison{"greater_equal", Op::greater_equal, std::greater_equal{}},
        Comparison{"equal", Op::equal, std::equal_to{}}}) {
    check_comparison(context, variant, scalar, comparison);
  }
}

void check_not_equal(Context& context, const Variant& variant, Scalar scalar) {
  check_comparison(context, variant, scalar, {"not_equal", Op::not_equal, std::not_equal_to{}});
}

void check_flags(Context& context, const Variant& variant, Scalar scalar) {
  Column flags = telling_column(scalar, context.random);
  flags.bytes.resize(flags.bytes.size() * 3);
  for (std::int64_t row = 0; row < flags.rows(); row += draw(context.random, 1, 4)) {
    *flags.at(row) |= 2;
  }
  const Problem problem{random_table(plain_table(), flags.rows(), context.random),
                        Op::not_equal(0),
                        mask_of(flags.rows(), [&](auto row) { return flags.number(row) != 0; }),
                        {flags},
                        true};
  for (const std::int64_t skew : {0, 1, 6}) check(context.stream, variant, problem, {.skew = skew});
}

// The scalars take the variants in turn. Those in `small` run at the small scale too.
bool add_scalar_tests(const std::string& suite, void (*body)(Context&, const Variant&, Scalar),
                      const std::vector<Scalar>& small, const std::vector<Scalar>& normal) {
  std::size_t turn = 0;
  for (const auto& [scale, scalars] : {std::pair{Scale::small, small}, {Scale::normal, normal}}) {
    for (const Scalar scalar : scalars) {
      // Count is left out, since it does not show which rows were selected.
      const Variant& variant = kVariants.at(turn++ % (kVariants.size() - 1));
      add_test(scale, suite, Type(scalar).name(),
               [=](Context& context) { body(context, variant, scalar); });
    }
  }
  return true;
}

using enum Scalar;

const bool orderings_added = add_scalar_tests(
    "orderings", check_orderings, {uint32, float16},
    {uint8, int8, int16, uint64, boolean, uint16, int32, int64, bfloat16, float32, float64});
const bool not_equal_added =
    add_scalar_tests("not_equal", check_not_equal, {float64}, {uint8, int64, float16, float32});
const bool flags_added =
    add_scalar_tests("flags", check_flags, {boolean}, {int16, uint64, bfloat16, float32});

CONFORMANCE_TEST_FROM(normal, keys, may_differ_from_the_columns_that_move) {
  for (const std::int64_t rows : Rows{0, 77, many_rows()}) {
    Problem problem = make_problem({uint64}, rows, context.random);
    problem.keys = std::exchange(problem.columns, random_table({int8}, rows, context.random));
    check(context.stream, kSelect, problem, {.skew = 2});
    check(context.stream, kReversed, problem);
  }
}

CONFORMANCE_TEST_FROM(normal, keys, may_be_a_later_column_that_moves) {
  const Problem problem = make_problem(plain_table(), 9001, context.random);
  const Column payload = random_column(uint16, problem.rows(), context.random);
  const Buffer key = upload(context.stream, problem.columns.front());
  const Selected result =
      select(context.stream, {upload(context.stream, payload), key}, Op::less(0x80000000U).on(key));
  Rows rows;
  for (std::int64_t row = 0; row < problem.rows(); ++row) {
    if (problem.selected[row] != 0) rows.push_back(row);
  }
  ASSERT_EQ(context.stream.read(result.count), std::ssize(rows));
  EXPECT_TRUE(same_rows(download(context.stream, result.columns, std::ssize(rows)),
                        gather({payload, problem.columns.front()}, rows)));
}

}  // namespace
}  // namespace riffle::test
