// gather and scatter, against loops over the rows.
#include <fmt/format.h>

#include <algorithm>

#include "tests/conformance/arguments.h"
#include "tests/conformance/bucket_call.h"

namespace riffle::test {
namespace {

constexpr Variant kGather{"gather", Primitive::gather};
constexpr Variant kScatter{"scatter", Primitive::scatter};
constexpr std::array kMoves{kGather, kScatter};

// Rows to move. The numbers point into gather's input, or into scatter's output.
struct Move {
  Variant variant;
  Table input;
  Rows numbers;
  Type number_type;
  std::int64_t output_rows;

  bool gathers() const { return variant.primitive == Primitive::gather; }
  std::int64_t limit() const { return gathers() ? input.front().rows() : output_rows; }
  bool outside(std::int64_t number) const { return number < 0 || number >= limit(); }
};

// `count` numbers below `limit`. They repeat for gather, and for scatter they do not.
Move make_move(const Variant& variant, const std::vector<Type>& types, std::int64_t count,
               std::int64_t limit, Random& random, Type number_type = Scalar::int64) {
  if (variant.primitive == Primitive::gather) {
    return {variant, random_table(types, limit, random),
            make_ids(count, limit + (limit == 0 ? 1 : 0), random), number_type, count};
  }
  Rows numbers = rows_of(limit, std::identity{});
  std::ranges::shuffle(numbers, random);
  numbers.resize(count);
  return {variant, random_table(types, count, random), numbers, number_type, limit};
}

// Rows that nothing is moved to keep the guard byte.
Table expected_of(const Move& move) {
  Table expected;
  for (const Column& from : move.input) {
    const std::size_t width = from.type.bytes();
    Column to{from.type, std::vector(move.output_rows * width, Guarded::kGuardByte)};
    for (std::int64_t place = 0; place < std::ssize(move.numbers); ++place) {
      const std::int64_t number = move.numbers[place];
      if (move.outside(number)) continue;
      std::copy_n(from.at(move.gathers() ? number : place), width,
                  to.at(move.gathers() ? place : number));
    }
    expected.push_back(std::move(to));
  }
  return expected;
}

void check_move(Context& context, const Move& move, const Setup& setup = {}) {
  if (testing::Test::HasFailure()) return;
  SCOPED_TRACE(describe(
      fmt::format("{} by {} {}", move.variant.name, move.numbers.size(), move.number_type.name()),
      move.input, setup));
  const Stream& stream = context.stream;
  Arena arena(stream, setup.skew);
  const std::vector<Buffer> input = arena.place(move.input);
  const Buffer numbers = arena.place({integer_column(move.number_type, move.numbers)}).front();
  Options options{.tuning = setup.tuning};
  if (setup.own_scratch) {
    const Shape shape{shape_of(input).columns, numbers.size()};
    options.scratch = arena.scratch(
        scratch_bytes(context.device, move.variant.primitive, shape, move.number_type, options));
  }

  std::vector<Buffer> output;
  if (setup.outputs == Outputs::allocated) {
    output = move.gathers() ? riffle::gather(stream, input, numbers, options)
                            : scatter(stream, input, numbers, options);
  } else {
    output = buffers_of(arena.allocate_like(move.input, move.output_rows));
    (move.gathers() ? gather_into : scatter_into)(stream, input, numbers, output, options);
  }

  const auto bad = std::ranges::find_if(move.numbers, [&](auto row) { return move.outside(row); });
  if (bad != move.numbers.end()) {
    EXPECT_REFUSED(stream.synchronize(), fmt::format("place {} ", bad - move.numbers.begin()),
                   fmt::format(" {},", *bad), fmt::format(" {} rows", move.limit()));
  }
  for (const Buffer& column : output) EXPECT_EQ(column.size(), move.output_rows);
  EXPECT_TRUE(same_rows(download(stream, output, move.output_rows), expected_of(move)));
  EXPECT_TRUE(same_rows(download(stream, input, input.front().size()), move.input));
  EXPECT_TRUE(arena.intact());
}

#define MOVE_TEST_FROM(scale, name) TEST_OF_EACH(kMoves, scale, permute, name)

MOVE_TEST_FROM(small, at_every_length) {
  for (const std::int64_t rows :
       Rows{0, 1, 2, 31, 32, 33, 255, 257, 1023, 1024, 4097, many_rows()}) {
    const Move move = make_move(variant, pair_table(), rows, rows, context.random);
    check_move(context, move);
    check_move(context, move, {.outputs = Outputs::allocated});
  }
}

MOVE_TEST_FROM(small, part_of_a_table) {
  for (const std::int64_t count : Rows{0, 1, 1'001}) {
    check_move(context, make_move(variant, pair_table(), count, some_rows(), context.random));
  }
}

CONFORMANCE_TEST(permute, gather_more_rows_than_the_table_has) {
  for (const std::int64_t limit : {1, 77}) {
    Move move = make_move(kGather, pair_table(), some_rows(), limit, context.random);
    check_move(context, move, {.outputs = Outputs::allocated});
    move.output_rows += 37;
    check_move(context, move);
  }
}

MOVE_TEST_FROM(small, misaligned_tables_of_mixed_widths) {
  std::vector<Type> types = mixed_table();
  types.insert(types.end(), {Type::record(128, 8), Type::record(4096)});
  for (std::int64_t skew = 0; skew <= 16; skew += scaled(5, 1)) {
    const std::int64_t rows = draw(context.random, 1, scaled(300, 3'000));
    check_move(context, make_move(variant, types, rows, rows + 5, context.random, Scalar::int32),
               {.skew = skew, .own_scratch = skew % 2 == 0});
  }
}

MOVE_TEST_FROM(normal, by_narrow_numbers) {
  check_move(context,
             make_move(variant, {Type::record(3)}, 256, 256, context.random, Scalar::uint8));
  const std::vector<Type> wide(200, Scalar::int16);
  check_move(context, make_move(variant, wide, 9'001, 65'536, context.random, Scalar::uint16));
}

MOVE_TEST_FROM(normal, under_random_policies) {
  for (const Policy& policy : covering_policies(context.device, 2, context.random)) {
    check_move(context, make_move(variant, mixed_table(), some_rows(), some_rows(), context.random),
               {.skew = 1, .own_scratch = true, .tuning = policy});
  }
}

MOVE_TEST_FROM(small, pass_over_bad_numbers_and_name_the_first) {
  const std::int64_t rows = some_rows();
  const Move sound = make_move(variant, pair_table(), rows, rows, context.random);
  for (const std::int64_t bad : Rows{rows, -1, (1LL << 32) + 1, INT64_MIN, INT64_MAX}) {
    Move move = sound;
    move.numbers.back() = bad;
    check_move(context, move);
    for (int more = 0; more < 50; ++more) move.numbers[draw(context.random, 0, rows - 1)] = bad;
    check_move(context, move, {.skew = 1});
  }
  check_move(context, sound);

  const bool gathers = sound.gathers();
  check_move(context, {variant,
                       random_table(pair_table(), gathers ? 0 : 1, context.random),
                       {0},
                       Scalar::int64,
                       gathers ? 1 : 0});
}

CONFORMANCE_TEST(permute, gather_applies_a_permutation_and_scatter_undoes_it) {
  const Stream& stream = context.stream;
  const std::int64_t rows = many_rows();
  const BucketProblem problem = by_ids(pair_table(), rows, kFewBuckets, context.random);
  const std::vector<Buffer> input = Arena(stream, 0).place(problem.columns);

  const Permutation order = permutation(stream, {}, Buckets::ids(input[0], kFewBuckets));
  const std::vector<Buffer> there = riffle::gather(stream, input, order.rows);
  EXPECT_TRUE(same_rows(download(stream, there, rows),
                        download(stream, partition(stream, input, problem.buckets).columns, rows)));
  EXPECT_TRUE(
      same_rows(download(stream, scatter(stream, there, order.rows), rows), problem.columns));
}

CONFORMANCE_TEST(permute, refuses_outputs_of_different_lengths) {
  const auto column = [&](std::int64_t rows) {
    return context.stream.allocate<std::int32_t>(rows);
  };
  EXPECT_REFUSED(
      scatter_into(context.stream, {column(2), column(2)}, column(2), {column(2), column(9)}),
      "output 1", "same length");
}

CONFORMANCE_TEST(permute, refuses_bad_arguments) {
  Arguments a(context);
  const Buffer rows = a.make(Scalar::int64);
  EXPECT_REFUSED(riffle::gather(a.stream, a.input, a.make(Scalar::float32)), "integers", "float32");
  EXPECT_REFUSED(riffle::gather(a.stream, a.input, Buffer()), "row numbers");
  EXPECT_REFUSED(riffle::gather(a.stream, {}, rows), "column");
  EXPECT_REFUSED(riffle::gather(a.stream, {a.input, a.spare.slice(0, 99)}, rows), "input 1", "99");
  EXPECT_REFUSED(scatter(a.stream, a.input, rows.slice(0, 99)), "row numbers", "99", "100");
  EXPECT_REFUSED(scatter(a.stream, a.input, rows, {.order = Order::unordered}), "unordered");
  EXPECT_REFUSED(gather_into(a.stream, a.input, rows, a.output.slice(0, 99)), "output", "99");
  for (const auto move_into : {gather_into, scatter_into}) {
    EXPECT_REFUSED(move_into(a.stream, a.input, rows, a.input, {}), "overlaps");
    EXPECT_REFUSED(move_into(a.stream, a.input, a.output, a.output, {}), "overlaps");
    EXPECT_REFUSED(move_into(a.stream, a.input, a.spare, rows, {}), "output", "int64");
    EXPECT_REFUSED(move_into(a.stream, a.input, rows, {a.output, a.spare}, {}), "2 columns");
  }
}

}  // namespace
}  // namespace riffle::test
