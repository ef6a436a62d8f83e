// Reductions and scans at every length and offset, with text, and on every run.
#include <cmath>
#include <numeric>

#include "tests/conformance/arguments.h"
#include "tests/conformance/fold_reference.h"
#include "tests/conformance/periodic.h"
#include "tests/support/policies.h"

namespace riffle::test {
namespace {

using enum Scalar;

// What a primitive gives, from the identity and the total through each row.
template <class T, class Combine>
Column expected_of(Primitive primitive, const std::vector<T>& terms, const T& identity,
                   const Combine& combine) {
  std::vector<T> totals{identity};
  for (const T& term : terms) totals.push_back(combine(totals.back(), term));
  if (primitive == Primitive::reduce) return column_of(std::vector{totals.back()});
  totals.erase(primitive == Primitive::inclusive_scan ? totals.begin() : totals.end() - 1);
  return column_of(totals);
}

template <class T>
std::vector<T> items_of(const Column& column) {
  std::vector<T> items(column.rows());
  for (std::int64_t row = 0; row < column.rows(); ++row) items[row] = column.get<T>(row);
  return items;
}

template <class In, class Sum>
void check_sum(Context& context, Primitive primitive, std::int64_t rows, const FoldSetup& setup) {
  SCOPED_TRACE(testing::Message() << rows << " rows, skew " << setup.skew);
  const Column input = random_column(Type::of<In>(), rows, context.random);
  const std::vector<In> items = items_of<In>(input);
  const Type type = Type::of<Sum>();
  EXPECT_TRUE(same_rows(
      {run_fold(context.stream, primitive, {input}, Monoid::plus().in(type), type, setup)},
      {expected_of(primitive, std::vector<Sum>(items.begin(), items.end()), Sum{0},
                   std::plus<Sum>{})}));
}

// Lengths round each power of two, which waves, tiles and blocks are, or thrice one.
Rows edge_lengths() {
  Rows lengths{0, 1, 2, 3, many_rows()};
  for (const std::int64_t edge : scaled(Rows{32, 64, 768, 1024, 1536, 4096},
                                        Rows{32, 512, 2048, 4096, 8192, 65'536, 262'144})) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  return lengths;
}

CONFORMANCE_TEST(folds, every_length_and_offset) {
  for (const std::int64_t rows : edge_lengths()) {
    for (const std::int64_t skew : {std::int64_t{0}, 1 + rows % 15}) {
      const FoldSetup setup{.skew = skew, .own_scratch = rows % 2 == 1};
      check_sum<std::uint8_t, std::uint8_t>(context, Primitive::inclusive_scan, rows, setup);
      check_sum<std::uint8_t, std::int64_t>(context, Primitive::exclusive_scan, rows, setup);
      check_sum<std::int32_t, std::int64_t>(context, Primitive::reduce, rows, setup);
    }
  }
}

// Maps of the form t -> scale * t + shift, which compose and do not commute.
struct Affine {
  std::uint32_t scale;
  std::uint32_t shift;
  std::uint32_t count;
};

Affine then(const Affine& a, const Affine& b) {
  return {a.scale * b.scale, a.shift * b.scale + b.shift, a.count + b.count};
}

Monoid affine_monoid() {
  return {"Affine{a.scale * b.scale, a.shift * b.scale + b.shift, a.count + b.count}",
          "Affine{1, 0, 0}", "struct Affine { uint32_t scale, shift, count; };"};
}

void check_affine(Context& context, Primitive primitive, std::int64_t rows,
                  const FoldSetup& setup) {
  SCOPED_TRACE(testing::Message() << rows << " rows");
  auto maps = items_of<Affine>(random_column(Type::of<Affine>(), rows, context.random));
  for (Affine& map : maps) map.scale |= 1;  // An even one would soon forget what came before.
  EXPECT_TRUE(same_rows({run_fold(context.stream, primitive, {column_of(maps)}, affine_monoid(),
                                  Type::of<Affine>(), setup)},
                        {expected_of(primitive, maps, Affine{1, 0, 0}, then)}));
}

CONFORMANCE_TEST(folds, structs_that_do_not_commute) {
  for (const Primitive primitive : {Primitive::reduce, Primitive::inclusive_scan}) {
    for (const std::int64_t rows : Rows{0, 1, 70, 4097, many_rows()}) {
      check_affine(context, primitive, rows, {.skew = rows % 3});
    }
  }
}

// The same maps in the halves of a word, so that they fill vectors.
CONFORMANCE_TEST(folds, a_transform_and_scalars_that_do_not_commute) {
  const auto compose = [](std::uint32_t a, std::uint32_t b) {
    return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff);
  };
  const Monoid monoid("(a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff)", "1 << 16");
  for (const std::int64_t rows : Rows{3000, many_rows()}) {
    const Table input = random_table({uint16, float64, uint8}, rows, context.random);
    const auto salt = static_cast<std::uint32_t>(rows);
    const Fold fold(monoid.in(uint32),
                    Op("(x0 | 1U) << 16 | (x2 ^ salt) % 999").with("salt", salt));
    std::vector<std::uint32_t> terms(rows);
    for (std::int64_t row = 0; row < rows; ++row) {
      terms[row] = (input[0].get<std::uint16_t>(row) | 1U) << 16 | (*input[2].at(row) ^ salt) % 999;
    }
    for (const Primitive primitive : {Primitive::reduce, Primitive::exclusive_scan}) {
      EXPECT_TRUE(same_rows({run_fold(context.stream, primitive, input, fold, uint32, {.skew = 1})},
                            {expected_of(primitive, terms, 1U << 16, compose)}));
    }
  }
}

CONFORMANCE_TEST(folds, a_semiring_of_text_with_a_struct) {
  struct Best {
    float distance;
    std::int32_t label;
  };
  const Monoid nearest("b.distance < a.distance ? b : a", "Best{INFINITY, -1}",
                       "struct Best { float distance; int label; };");
  const Semiring semiring(nearest.in(Type::of<Best>()),
                          Op("Best{abs(x0 - goal), x1}").with("goal", 500.25F));
  std::vector<float> places(many_rows());
  std::vector<std::int32_t> labels(places.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (float& place : places) place = static_cast<float>(draw(context.random, 0, 999));
  const auto best = run_dot(context.stream, {column_of(places), column_of(labels)}, semiring,
                            Type::of<Best>(), {.skew = 2})
                        .get<Best>(0);
  EXPECT_EQ(best.distance, 0.25F);
  EXPECT_EQ(best.label, std::ranges::find(places, 500.0F) - places.begin());
}

CONFORMANCE_TEST_FROM(normal, folds, operands_keep_their_values_under_or) {
  const Semiring any_greater(Monoid::logical_or(), Op("x0 > x1"));
  const auto ask = [&](double left) {
    return run_dot(context.stream, {column_of(std::vector{left}), column_of(std::vector{2.1})},
                   any_greater.on(int32, int32), boolean)
        .number(0);
  };
  EXPECT_EQ(ask(2.9), 0);
  EXPECT_EQ(ask(3.0), 1);
}

CONFORMANCE_TEST_FROM(normal, folds, the_widest_accumulator) {
  using Counts = std::array<std::int32_t, 64>;
  const Monoid add("add(a, b)", "Counts{}", R"(
      struct alignas(16) Counts { int of[64]; };
      Counts add(Counts a, const Counts& b) {
        for (int at = 0; at < 64; ++at) a.of[at] += b.of[at];
        return a;
      })");
  std::vector<Counts> rows(3001);
  for (Counts& row : rows) row.at(draw(context.random, 0, 63)) = 1;
  const auto plus = [](Counts a, const Counts& b) {
    std::ranges::transform(a, b, a.begin(), std::plus{});
    return a;
  };
  EXPECT_TRUE(same_rows({run_fold(context.stream, Primitive::inclusive_scan, {column_of(rows)}, add,
                                  Type::of<Counts>(), {.skew = 1})},
                        {expected_of(Primitive::inclusive_scan, rows, Counts{}, plus)}));
}

// The least policy has so many tiles that a look-back spans several pages of them.
CONFORMANCE_TEST(folds, every_policy) {
  std::vector policies = covering_policies(context.device, scaled(1, 6), context.random);
  policies.push_back(least_policy(context.device));
  for (const Policy& policy : policies) {
    for (const std::int64_t rows : Rows{130, scaled(6007, 300'007)}) {
      check_affine(context, Primitive::exclusive_scan, rows, {.skew = 1, .tuning = policy});
      check_sum<std::int16_t, std::int64_t>(context, Primitive::reduce, rows, {.tuning = policy});
    }
  }
}

// Each kind leaves the stream's state fit for the other.
CONFORMANCE_TEST(folds, between_partitions) {
  const Column bytes = random_column(uint8, many_rows(), context.random);
  const Buffer input = upload(context.stream, bytes);
  const auto low = std::ranges::count_if(bytes.bytes, [](int byte) { return byte < 100; });
  for (int turn = 0; turn < 4; ++turn) {
    check_sum<std::uint8_t, std::int64_t>(context, Primitive::exclusive_scan, many_rows(), {});
    EXPECT_EQ(context.stream.read(select(context.stream, input, Op::less(100)).count), low);
  }
}

CONFORMANCE_TEST(fold_numbers, the_same_bits_on_every_run) {
  std::vector<float> items(many_rows());
  for (float& item : items) {
    item = std::ldexp(static_cast<float>(draw(context.random, -9999, 9999)),
                      static_cast<int>(draw(context.random, -20, 20)));
  }
  const Stream& stream = context.stream;
  const Buffer input = stream.upload(items);
  const bool has_threads = std::ranges::count(context.device.knobs(), "threads", &Knob::name) != 0;
  const auto run = [&](int turn, std::int64_t rows) {
    Options options;
    if (has_threads) {
      options.tuning = {{"threads", std::to_string(1 + turn % 5)},
                        {"kernel", turn % 2 == 0 ? "look_back" : "two_pass"}};
    }
    const Buffer some = input.slice(0, rows);
    return Table{download(stream, inclusive_scan(stream, some, Monoid::plus(), options)),
                 download(stream, reduce(stream, some, Monoid::plus(), options))};
  };
  for (const std::int64_t rows : Rows{4000, many_rows()}) {
    const Table first = run(0, rows);
    for (int turn = 1; turn < scaled(8, 30); ++turn) {
      const Table again = run(turn, rows);
      ASSERT_TRUE(same_rows({again[0]}, {first[0]}));
      ASSERT_TRUE(same_rows({again[1]}, {first[1]}));
    }
  }
}

// A running sum of these stops growing at 2^21, and is out by a thousandth long before.
void check_tree_error(Context& context, std::int64_t rows) {
  const Stream& stream = context.stream;
  const float tenth = 0.1F;
  const Buffer input = repeat(stream, column_of(std::vector(kPeriod, tenth)), rows);
  const auto near = [](Number got, Number wanted) {
    return std::abs(got - wanted) <= 32 * 0x1p-24L * wanted;
  };
  const Number all = Number{tenth} * rows;
  EXPECT_PRED2(near, stream.read<float>(reduce(stream, input, Monoid::plus())), all);
  EXPECT_PRED2(near, stream.read<float>(dot(stream, input, input, Semiring::plus_times())),
               all * tenth);
  expect_windows(
      context, inclusive_scan(stream, input, Monoid::plus()),
      [&](std::int64_t row, Number sum) { return near(sum, Number{tenth} * (row + 1)); });
}

CONFORMANCE_TEST_FROM(normal, fold_numbers, the_error_of_a_tree) {
  check_tree_error(context, 30'000'001);
}
CONFORMANCE_TEST_FROM(huge, huge, the_error_of_a_tree) { check_tree_error(context, 700'000'001); }

CONFORMANCE_TEST_FROM(huge, huge, folds_past_32_bits) {
  const Stream& stream = context.stream;
  const Column pattern = random_column(uint8, kPeriod, context.random);
  Rows sums(kPeriod + 1);
  std::inclusive_scan(pattern.bytes.begin(), pattern.bytes.end(), sums.begin() + 1, std::plus{},
                      std::int64_t{0});
  const auto before = [&](std::int64_t row) {
    return row / kPeriod * sums.back() + sums[row % kPeriod];
  };
  for (const std::int64_t rows : {(1LL << 31) - 1, (1LL << 31) + 1, (1LL << 32) + 1}) {
    if (context.device.info().memory_bytes < 3 * rows) GTEST_SKIP() << "too little memory";
    const Buffer input = repeat(stream, pattern, rows);
    EXPECT_EQ(stream.read(reduce(stream, input, Monoid::plus().in(int64))), before(rows));
    expect_windows(context, exclusive_scan(stream, input, Monoid::plus().in(uint8)),
                   [&](std::int64_t row, Number sum) { return sum == before(row) % 256; });
  }
}

CONFORMANCE_TEST(folds, bad_arguments_are_refused) {
  Arguments given(context);
  const Stream& stream = context.stream;
  const Monoid plus = Monoid::plus();
  const Buffer records = given.make(Type::row(float32, 3));
  EXPECT_REFUSED(reduce(stream, {}, plus), "at least one column");
  EXPECT_REFUSED(reduce(stream, {given.input, given.spare}, plus), "2 columns", "transform");
  EXPECT_REFUSED(reduce(stream, given.input, {plus, Op("x0 + x3")}), "x3", "x0");
  EXPECT_REFUSED(reduce(stream, given.input, {plus, Op::less(1)}), "text");
  EXPECT_REFUSED(reduce(stream, records, plus), "float32[3]");
  EXPECT_REFUSED(reduce(stream, given.input, plus, {.order = Order::unordered}), "unordered");
  EXPECT_REFUSED(reduce(stream, given.make(Type::record(257)), affine_monoid()), "257", "256");
  EXPECT_REFUSED(reduce_into(stream, given.input, plus, given.offsets), "result", "3", "1");
  EXPECT_REFUSED(reduce_into(stream, given.input, plus, Buffer()), "result");
  EXPECT_REFUSED(reduce_into(stream, given.input, plus.to(int8), given.count), "int64", "int8");
  EXPECT_REFUSED(inclusive_scan_into(stream, given.input, plus, given.input), "overlaps");
  EXPECT_REFUSED(inclusive_scan_into(stream, given.input, plus, records), "float32[3]");
  EXPECT_REFUSED(exclusive_scan_into(stream, given.input, plus, given.output.slice(0, kRows - 1)),
                 "output", "99", "100");
  EXPECT_REFUSED(dot(stream, given.input, given.offsets, Semiring::plus_times()), "input 1", "3");
  EXPECT_REFUSED(explain(context.device, Primitive::dot, {{int8}, 1}, plus), "dot", "monoid");
  EXPECT_REFUSED(explain(context.device, Primitive::dot, {{int8}, 1}, Semiring::or_and()), "2");
  EXPECT_REFUSED(Monoid::named("sum"), "sum", "plus");
  EXPECT_REFUSED(plus.in(float16), "float32");
  EXPECT_REFUSED(Monoid("a + b", " "), "identity");
  EXPECT_REFUSED(Semiring(plus, Op("x0 * x2")), "x0 and x1");
}

CONFORMANCE_TEST(folds, bad_text_is_pointed_at) {
  const Buffer input = context.stream.allocate(int32, 0);
  EXPECT_ERROR(compile_failed, reduce(context.stream, input, Monoid("a + c", "0")), "monoid:1");
  EXPECT_ERROR(compile_failed, reduce(context.stream, input, {Monoid::plus(), Op("x * 0.5")}),
               "name the accumulator's type");
}

CONFORMANCE_TEST_FROM(normal, folds, a_usual_accumulator_never_spoils_what_text_gives) {
  const auto expect_refused = [&](Type type, const Fold& fold, const char* cause) {
    EXPECT_ERROR(compile_failed, reduce(context.stream, context.stream.allocate(type, 0), fold),
                 cause, "name the accumulator's type");
  };
  expect_refused(int32, Monoid("hypot(a, b)", "0"), "a floating-point number");
  expect_refused(float32, {Monoid("P{a.x + b.x}", "P{}", "struct P { float x; };"), Op("P{x}")},
                 "a struct");
  expect_refused(float32, {Monoid::plus(), Op("x > 0")}, "would round");
  expect_refused(int32, {Monoid::max(), Op("hash(x)")}, "may not fit");
  expect_refused(uint64, {Monoid::min(), Op("int64_t(x) - 1")}, "may not fit");
}

CONFORMANCE_TEST_FROM(normal, folds, a_monoid_may_use_any_names_and_an_infinite_identity) {
  const Monoid least("combine(a, b)", "identity()", R"(
      float identity() {
        const uint16_t halves[]{0, 0x7f80};
        return bit_cast<float>(halves);
      }
      int64_t combine(int64_t a, int64_t b) { return min(a, b); })");
  const Stream& stream = context.stream;
  EXPECT_EQ(
      stream.download<std::int64_t>(exclusive_scan(stream, stream.upload(Rows{7, 3, 5}), least)),
      (Rows{INT64_MAX, 7, 3}));
}

}  // namespace
}  // namespace riffle::test
