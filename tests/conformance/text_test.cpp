// Operators given as C++ text.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

template <class T>
Column uniform_column(std::int64_t rows, T low, T high, Random& random) {
  std::vector<T> items(rows);
  for (T& item : items) item = std::uniform_real_distribution(low, high)(random);
  return column_of(items);
}

CONFORMANCE_TEST(text, takes_parameters_of_every_width) {
  const Op op(
      "x % divisor == remainder + tiny && (x > floor_ * scale) == above && x != (wide >> 32)");
  const auto with = [&](std::int16_t divisor, double floor, bool above, std::uint32_t left_out) {
    return op.with("above", above)
        .with("divisor", divisor)
        .with("remainder", 3U)
        .with("tiny", std::int8_t{-2})
        .with("floor_", floor)
        .with("scale", 0.5F)
        .with("wide", std::uint64_t{left_out} << 32);
  };
  const Column column = random_column(Scalar::uint32, scaled(5001, 100'003), context.random);
  for (std::int16_t divisor = 2; divisor < 8; ++divisor) {
    const double floor = 1e9 * divisor;
    const bool above = divisor % 2 == 0;
    const auto left_out = column.get<std::uint32_t>(divisor);
    const Selection selected = mask_of(column.rows(), [&](std::int64_t row) {
      const auto x = column.get<std::uint32_t>(row);
      return x % divisor == 1 && (x > floor / 2) == above && x != left_out;
    });
    check(context.stream, kStable, {{column}, with(divisor, floor, above, left_out), selected});
  }

  const auto sources = [&](const Op& bound) {
    std::string all;
    for (const auto& kernel :
         explain(context.device, Primitive::partition, {{column.type}, column.rows()}, bound)
             .kernels) {
      all += kernel.source;
    }
    return all;
  };
  EXPECT_TRUE(sources(with(2, 1, true, 4)) == sources(with(7, 1e9, false, 5)))
      << "a new value of a parameter changed the kernel's source";
}

CONFORMANCE_TEST(text, reads_all_13_scalars_as_keys) {
  std::vector<Type> types;
  std::string text;
  for (int index = 0; index < 13; ++index) {
    types.emplace_back(static_cast<Scalar>(index));
    text += fmt::format("which == {0} ? low < x{0} && x{0} <= high : ", index);
  }
  const Op op(text + "false");
  const std::int64_t rows = scaled(3001, 70'001);
  Problem problem{random_table({Scalar::uint16}, rows, context.random),
                  op,
                  {},
                  random_table(types, rows, context.random)};
  for (int which = 0; which < 13; ++which) {
    for (const auto& range : {std::pair{0.0, 1.0}, {-100, 1e4}, {0, 1e-6}, {99, INFINITY}}) {
      const double low = range.first;
      const double high = range.second;
      SCOPED_TRACE(fmt::format("{} < {} <= {}", low, types[which].name(), high));
      problem.op = op.with("which", which).with("low", low).with("high", high);
      problem.selected = mask_of(rows, [&](std::int64_t row) {
        const auto x = static_cast<double>(problem.keys[which].number(row));
        return low < x && x <= high;
      });
      check(context.stream, kSelect, problem, {.skew = which});
    }
  }
}

CONFORMANCE_TEST_FROM(normal, text, reads_several_of_the_columns_that_move) {
  const Table table = random_table(mixed_table(), many_rows(), context.random);
  const Selection selected = mask_of(many_rows(), [&](std::int64_t row) {
    return table[0].number(row) * 100 > table[2].number(row) && !std::isnan(table[1].number(row));
  });
  const Problem problem{table, Op("x0 * 100 > x2 && !isnan(x1)"), selected};
  for (const Variant& variant : {kReversed, kUnordered, kCopy, kCount}) {
    check(context.stream, variant, problem, {.skew = 5});
  }
}

// CUDA 13.0's assembler gets this wrong for sm_90, if it is left to.
CONFORMANCE_TEST_FROM(normal, text, tests_a_narrow_minimum) {
  const Op op("uint8_t(min(x, uint16_t(255))) == 255");
  std::vector<std::uint16_t> items(1 << 16);
  std::iota(items.begin(), items.end(), 0);
  const Stream& stream = context.stream;
  EXPECT_EQ(stream.read(count(stream, stream.upload(items), op)), (1 << 16) - 255);
}

CONFORMANCE_TEST(text, may_read_no_column) {
  for (const Variant& variant : scaled<std::vector<Variant>>({kCopy}, {kCopy, kStable, kCount})) {
    for (const std::int64_t rows : {0, 1, 9001}) {
      const Table table = random_table(plain_table(), rows, context.random);
      for (const bool keep : {false, true}) {
        check(context.stream, variant,
              {table, Op("keep").with("keep", keep), Selection(rows, keep ? 1 : 0)});
      }
    }
  }
}

CONFORMANCE_TEST_FROM(normal, text, selects_on_any_result_but_zero) {
  const Column column = random_column(Scalar::uint64, 3001, context.random);
  const Selection selected =
      mask_of(column.rows(), [&](auto row) { return column.get<std::uint64_t>(row) >> 40 & 1; });
  check(context.stream, kIndices, {{column}, Op("x & 1ULL << 40"), selected});
}

void check_record_key(Context& context, const Variant& variant, Type type) {
  const Op op("x[1] < x[x.size() - 1]");
  for (const std::int64_t rows : {1, scaled(601, 5003)}) {
    const Column column = random_column(type, rows, context.random);
    const Selection selected = mask_of(rows, [&](std::int64_t row) {
      return column.number(row, 1) < column.number(row, type.length() - 1);
    });
    for (const std::int64_t skew : {0, 1}) {
      check(context.stream, variant, {{column}, op, selected}, {.skew = skew});
    }
  }
}

CONFORMANCE_TEST(record_keys, of_3_bytes) { check_record_key(context, kCopy, Type::record(3)); }
CONFORMANCE_TEST_FROM(normal, record_keys, of_16_bytes) {
  check_record_key(context, kUnordered, Type::row(Scalar::float16, 8));
}
CONFORMANCE_TEST_FROM(normal, record_keys, of_128_bytes) {
  check_record_key(context, kStable, Type::row(Scalar::float64, 16));
}
CONFORMANCE_TEST(record_keys, of_4096_bytes) {
  check_record_key(context, kSelect, Type::row(Scalar::int32, 1024));
}

CONFORMANCE_TEST_FROM(normal, record_keys, convert_to_a_struct) {
  struct Particle {
    float mass;
    std::int16_t charge;
    std::uint16_t kind;
    std::int32_t age;
  };
  const Op op("is_active(x, youngest)", R"(
      struct Particle { float mass; int16_t charge; uint16_t kind; int32_t age; };
      bool is_active(const Particle& particle, int youngest) {
        return particle.mass > 0 && particle.charge < 0 && particle.age >= youngest;
      })");
  const Column column = random_column(Type::of<Particle>(), scaled(3001, 100'003), context.random);
  const Selection selected = mask_of(column.rows(), [&](std::int64_t row) {
    const auto particle = column.get<Particle>(row);
    return particle.mass > 0 && particle.charge < 0 && particle.age >= -7;
  });
  check(context.stream, kReversed, {{column}, op.with("youngest", -7), selected}, {.skew = 1});
}

struct Formula {
  std::string_view text;
  double (*value)(double);
};

// clang-format off
#define FORMULA(...) Formula{#__VA_ARGS__, [](double a) -> double { using namespace std; return __VA_ARGS__; }}
// clang-format on

// Each result must lie within a tolerance of the host's, which comes as a second column.
template <class T>
void check_math(Context& context, double tolerance) {
  const std::array formulas{
      FORMULA(sqrt(a) + cbrt(a)),
      FORMULA(exp(a) + exp2(a) + expm1(a)),
      FORMULA(log(a) + log2(a) + log10(a) + log1p(a)),
      FORMULA(sin(a) + 2 * cos(a) + tan(a / 4)),
      FORMULA(asin(a / 5) + 2 * acos(a / 5) + atan(a) + atan2(a, 2)),
      FORMULA(sinh(a) + 2 * cosh(a) + tanh(a) + erf(a)),
      FORMULA(pow(a, a) + hypot(a, 3) + fmod(a, 0.25)),
      FORMULA(floor(a) + 2 * ceil(a) + 4 * trunc(-a) + 8 * round(a) + 16 * rint(a)),
      FORMULA(fabs(-a) + abs(1 - a) + fmin(a, 2) + 2 * fmax(a, 2) + copysign(a, -1)),
      FORMULA(std::min(a, a * a) + 2 * std::max(a, a * a) + M_PI),
      FORMULA(isnan(a * NAN) + 2 * isinf(a * INFINITY) + 4 * isfinite(a) + 8 * signbit(-a))};
  std::string body;
  for (std::size_t index = 0; index < formulas.size(); ++index) {
    body += fmt::format("if (which == {}) return {};\n", index, formulas[index].text);
  }
  const Op op("fabs(formula(which, x0) - x1) <= tolerance * (1 + fabs(x1))",
              "template <class T> double formula(int which, T a) {\n" + body + "return 0; }");

  const Column input = uniform_column<T>(500, 0.1, 4, context.random);
  const Selection selected = mask_of(input.rows(), [](auto row) { return row % 3 != 0; });
  for (std::size_t which = 0; which < formulas.size(); ++which) {
    SCOPED_TRACE(formulas[which].text);
    std::vector<double> values(input.rows());
    for (std::int64_t row = 0; row < input.rows(); ++row) {
      values[row] = formulas[which].value(input.get<T>(row));
      if (selected[row] == 0) values[row] += 10 * tolerance * (1 + std::fabs(values[row]));
    }
    check(context.stream, kIndices,
          {{input, column_of(values)},
           op.with("which", static_cast<int>(which)).with("tolerance", tolerance),
           selected});
  }
}

CONFORMANCE_TEST_FROM(normal, math, of_floats) { check_math<float>(context, 1e-5); }
CONFORMANCE_TEST_FROM(normal, math, of_doubles) { check_math<double>(context, 1e-13); }

// The third column holds the product once rounded. Fusing leaves the rounding error instead of 0.
template <class T>
void add_rounded_products(Table& table, std::int64_t rows, Random& random) {
  const Column left = uniform_column<T>(rows, 1, 2, random);
  const Column right = uniform_column<T>(rows, 1, 2, random);
  std::vector<T> products(rows);
  for (std::int64_t row = 0; row < rows; ++row) {
    products[row] = row % 5 == 0 ? 0 : left.get<T>(row) * right.get<T>(row);
  }
  table.insert(table.end(), {left, right, column_of(products)});
}

CONFORMANCE_TEST(math, never_fuses_multiply_and_add) {
  constexpr std::int64_t kRows = 2001;
  Table table;
  add_rounded_products<float>(table, kRows, context.random);
  add_rounded_products<double>(table, kRows, context.random);
  check(context.stream, kIndices,
        {table, Op("x0 * x1 - x2 == 0 && x3 * x4 - x5 == 0"),
         mask_of(kRows, [](auto row) { return row % 5 != 0; })});
}

// Real rows end in the hex digit 3. Zeros and the guard bytes do not, and spring the trap.
void check_padding_unseen(Context& context, const Variant& variant) {
  const Buffer trap = context.stream.upload(std::vector<std::int64_t>{0});
  const Op op = Op("inspect(x, trap)", R"(
      bool inspect(uint32_t item, uint64_t trap) {
        if (item % 16 != 3) *reinterpret_cast<volatile int64_t*>(trap) = 1;
        return item < 0x80000000U;
      })")
                    .with("trap", reinterpret_cast<std::uint64_t>(trap.data()));
  for (const std::int64_t rows : Rows{0, 1, 2, 3, 31, 33, 255, 1027, 4097, many_rows()}) {
    Problem problem = make_problem(plain_table(), rows, context.random);
    problem.op = op;
    for (std::int64_t row = 0; row < rows; ++row) *problem.columns[0].at(row) = 0x13;
    check(context.stream, variant, problem);
    check(context.stream, variant, problem, {.skew = 1 + rows % 3});
    ASSERT_EQ(context.stream.read(trap), 0) << "the operator saw padding after " << rows << " rows";
  }

  Problem bait = make_problem(plain_table(), 1, context.random);
  bait.op = op;
  *bait.columns[0].at(0) = 0;
  Call(context.stream, variant, bait).run();
  EXPECT_EQ(context.stream.read(trap), 1) << "the trap does not work";
}

CONFORMANCE_TEST(padding, is_unseen_by_stable) { check_padding_unseen(context, kStable); }
CONFORMANCE_TEST(padding, is_unseen_by_select) { check_padding_unseen(context, kSelect); }
CONFORMANCE_TEST_FROM(normal, padding, is_unseen_by_the_others) {
  for (const Variant& variant : {kUnordered, kReversed, kCopy, kIndices, kCount}) {
    SCOPED_TRACE(variant.name);
    check_padding_unseen(context, variant);
  }
}

CONFORMANCE_TEST(text, that_does_not_compile_is_pointed_at) {
  const Buffer input = context.stream.allocate<std::uint32_t>(10);
  EXPECT_ERROR(compile_failed, count(context.stream, input, Op("x < no_such_name")), "operator:1",
               "no_such_name");
  check(context.stream, kCount, make_problem(plain_table(), 100, context.random));
}

}  // namespace
}  // namespace riffle::test
