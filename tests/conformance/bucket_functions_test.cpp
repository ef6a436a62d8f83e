// Each bucket function, against its definition in docs/buckets.md.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "tests/conformance/bucket_call.h"

namespace riffle::test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

void check_function(Context& context, const Table& table, const Buckets& buckets,
                    const std::function<std::int64_t(std::int64_t)>& id_of) {
  const BucketProblem problem{table, buckets, rows_of(table.front().rows(), id_of)};
  check(context.stream, kBucketed, problem);
  check(context.stream, kBucketed, problem, {.skew = 1});
}

CONFORMANCE_TEST_FROM(normal, buckets_by_ids, of_every_integer_type) {
  const std::vector<std::pair<Scalar, std::int64_t>> cases{
      {Scalar::int8, 128},      {Scalar::uint8, 256}, {Scalar::int16, 1000},
      {Scalar::uint16, 65'536}, {Scalar::uint32, 5},  {Scalar::uint64, 300}};
  for (const auto& [type, buckets] : cases) {
    check(context.stream, kBucketed,
          by_ids({type, Scalar::uint16}, some_rows(), buckets, context.random));
  }
}

void check_bits(Context& context, Type type, int first, int width) {
  const Column keys = random_column(type, some_rows(), context.random);
  check_function(context, {keys}, Buckets::bits(first, width), [&](std::int64_t row) {
    std::int64_t id = 0;
    for (int bit = first + width - 1; bit >= first; --bit) {
      id = 2 * id + (keys.at(row)[bit / 8] >> bit % 8) % 2;
    }
    return id;
  });
}

CONFORMANCE_TEST(buckets_by_bits, of_32_bit_keys) {
  for (const int first : {0, 5, 24}) check_bits(context, Scalar::uint32, first, 8);
}

CONFORMANCE_TEST_FROM(normal, buckets_by_bits, of_other_keys) {
  check_bits(context, Scalar::uint8, 0, 8);
  check_bits(context, Scalar::int8, 4, 4);
  check_bits(context, Scalar::int16, 3, 0);
  check_bits(context, Scalar::uint16, 5, 11);
  for (const int first : {0, 28, 58}) check_bits(context, Scalar::int64, first, 6);
}

std::uint64_t word_of(long double number, Scalar scalar) {
  if (scalar == Scalar::uint64) return static_cast<std::uint64_t>(number);
  if (scalar < Scalar::float16) return static_cast<std::int64_t>(number);
  if (std::isnan(number)) return 0x7ff8000000000000;
  return number == 0 ? 0 : std::bit_cast<std::uint64_t>(static_cast<double>(number));
}

std::int64_t hashed_id(const Table& table, std::int64_t row, const std::vector<int>& columns,
                       std::int64_t buckets) {
  std::uint64_t h = 0x9e3779b97f4a7c15;
  for (const int number : columns) {
    const Column& column = table.at(number);
    for (std::size_t index = 0; index < std::max(column.type.length(), 1U); ++index) {
      h ^= word_of(column.number(row, index), column.type.scalar());
      for (int round = 0; round < 2; ++round) {
        h ^= h >> 32;
        h *= 0xd6e8feb86659fd93;
      }
      h ^= h >> 32;
    }
  }
  return static_cast<std::int64_t>(h >> 32) * buckets >> 32;
}

void check_hash(Context& context, const std::vector<Type>& types, const std::vector<int>& columns,
                std::int64_t buckets) {
  Table table = random_table(types, some_rows(), context.random);
  // As floats, these rows are +0, -0 and a NaN.
  for (Column& column : table) {
    std::fill(column.at(0), column.at(2), 0);
    column.at(2)[-1] = 0x80;
    std::fill(column.at(2), column.at(3), 0xff);
  }
  check_function(context, table, Buckets::hash(buckets, columns),
                 [&](std::int64_t row) { return hashed_id(table, row, columns, buckets); });
}

CONFORMANCE_TEST(buckets_by_hash, of_several_columns) {
  check_hash(context, {Scalar::float32, Scalar::uint8, Scalar::int16, Type::record(3)}, {3, 0, 2},
             100);
}

CONFORMANCE_TEST_FROM(normal, buckets_by_hash, of_every_kind_of_column) {
  check_hash(context, {Scalar::int32}, {0}, 7);
  check_hash(context, {Scalar::uint64}, {0}, 5'000);
  check_hash(context, {Scalar::uint8, Scalar::float64}, {1}, 256);
  check_hash(context, {Scalar::float16, Scalar::bfloat16, Scalar::boolean, Scalar::int8},
             {0, 1, 2, 3}, 64);
  check_hash(context, {Type::row(Scalar::float32, 3), Scalar::uint32}, {0, 1}, kManyBuckets);
}

// A table that was partitioned on disk must be found again by every later version.
CONFORMANCE_TEST_FROM(normal, buckets_by_hash, has_pinned_values) {
  const Rows numbers{0, 1, -1, 42};
  const Rows ids{305, 966, 313, 280};
  const Buckets buckets = Buckets::hash(kManyBuckets);
  check(context.stream, kPermutation, {{column_of(numbers)}, buckets, ids});
  check(context.stream, kPermutation, {{integer_column(Scalar::int8, numbers)}, buckets, ids});
  check(context.stream, kPermutation,
        {{column_of<float>({0.0F, -0.0F, 1.5F, kNan, -kNan})}, buckets, {305, 305, 139, 459, 459}});
}

void check_splitters(Context& context, const Column& keys, std::int64_t count) {
  // Drawn from the keys, so that some keys equal a splitter, and with every fourth one repeated.
  Rows picks;
  while (std::ssize(picks) < count) {
    const auto row =
        picks.size() % 4 == 3 ? picks.back() : draw(context.random, 0, keys.rows() - 1);
    if (!std::isnan(keys.number(row))) picks.push_back(row);
  }
  const auto number = [&](std::int64_t row) { return keys.number(row); };
  std::ranges::sort(picks, {}, number);
  const Buffer sorted = upload(context.stream, gather({keys}, picks).front());
  check_function(context, {keys}, Buckets::splitters(context.stream, sorted), [&](auto row) {
    if (std::isnan(number(row))) return count;
    return std::ranges::upper_bound(picks, number(row), {}, number) - picks.begin();
  });
}

CONFORMANCE_TEST(buckets_by_splitters, of_floats) {
  const Column keys = random_column(Scalar::float32, some_rows(), context.random);
  for (const std::int64_t count : {8, 12, 15}) check_splitters(context, keys, count);

  const Buffer sorted = context.stream.upload(
      std::vector{-kInfinity, -1.0F, 0.0F, -0.0F, 1e-45F, 2.0F, 2.0F, kInfinity});
  check(context.stream, kBucketed,
        {{column_of<float>({kNan, kInfinity, 2, 1, 0.0F, -0.0F, -1e-45F, -2, -kInfinity, -kNan})},
         Buckets::splitters(context.stream, sorted),
         {8, 8, 7, 5, 4, 4, 2, 1, 1, 8}});
}

CONFORMANCE_TEST_FROM(normal, buckets_by_splitters, of_other_types) {
  const std::vector<std::pair<Scalar, std::int64_t>> cases{{Scalar::int32, 0},
                                                           {Scalar::int8, 2},
                                                           {Scalar::uint64, 255},
                                                           {Scalar::float16, 1000},
                                                           {Scalar::int64, 20'000}};
  for (const auto& [type, count] : cases) {
    check_splitters(context, random_column(type, some_rows(), context.random), count);
  }
}

CONFORMANCE_TEST(buckets_by_text, rounds_a_floating_result_down) {
  std::vector<float> places(some_rows());
  for (float& place : places) place = static_cast<float>(draw(context.random, 0, 9'999)) / 100;
  const auto check_cells = [&](float origin, float scale, std::int64_t cells) {
    const Op cell = Op("(x - origin) * scale").with("origin", origin).with("scale", scale);
    check_function(context, {column_of(places)}, {cell, cells}, [&](std::int64_t row) {
      const float exact = (places[row] - origin) * scale;
      return std::isnan(exact) ? -1 : static_cast<std::int64_t>(std::floor(exact));
    });
  };
  check_cells(0, 0.6F, 60);
  check_cells(-3.5F, 0.37F, 40);
  // Out of range: what lies just below zero, and NaN.
  check_cells(0.5F, 0.6F, 60);
  places[1234] = kNan;
  check_cells(0, 0.6F, 60);
}

CONFORMANCE_TEST_FROM(normal, buckets_by_text, over_several_columns) {
  const Table table =
      random_table({Scalar::uint32, Scalar::float64, Scalar::uint16}, some_rows(), context.random);
  const Op op("mix(x0, x2) % k", "uint32_t mix(uint32_t a, uint32_t b) { return a / 3 + b; }");
  for (const std::uint32_t buckets : {5, 7, 3'001}) {
    check_function(context, table, {op.with("k", buckets), buckets}, [&](std::int64_t row) {
      return (table[0].get<std::uint32_t>(row) / 3 + table[2].get<std::uint16_t>(row)) % buckets;
    });
  }
}

CONFORMANCE_TEST_FROM(normal, buckets_by_text, that_reads_no_column) {
  check_function(context, random_table(plain_table(), some_rows(), context.random), {Op("2"), 3},
                 [](std::int64_t) { return 2; });
}

void check_padding_unseen(Context& context, const Variant& variant, std::uint32_t buckets) {
  const Buffer trap = context.stream.upload(Rows{0});
  const Op op = Op("inspect(x, trap) % k", R"(
      uint32_t inspect(uint32_t item, uint64_t trap) {
        if (item % 16 != 3) *reinterpret_cast<volatile int64_t*>(trap) = 1;
        return item / 16;
      })")
                    .with("trap", reinterpret_cast<std::uint64_t>(trap.data()))
                    .with("k", buckets);
  for (const std::int64_t rows : Rows{0, 1, 3, 33, 1027, 4097, some_rows()}) {
    const Rows items =
        rows_of(rows, [&](auto) { return 16 * draw(context.random, 0, 1 << 27) + 3; });
    const BucketProblem problem{{integer_column(Scalar::uint32, items)},
                                {op, buckets},
                                rows_of(rows, [&](auto row) { return items[row] / 16 % buckets; })};
    check(context.stream, variant, problem);
    check(context.stream, variant, problem, {.skew = 1 + rows % 3});
    ASSERT_EQ(context.stream.read(trap), 0) << "the operator saw padding after " << rows << " rows";
  }
  const BucketProblem bait{{column_of<std::uint32_t>({0})}, {op, buckets}, {0}};
  BucketCall(context.stream, variant, bait).run();
  EXPECT_EQ(context.stream.read(trap), 1) << "the trap does not work";
}

CONFORMANCE_TEST(buckets_by_text, never_sees_padding) {
  check_padding_unseen(context, kBucketed, kManyBuckets);
  if (settings().scale == Scale::small) return;
  for (const Variant& variant : {kBucketed, kBucketedUnordered, kPermutation, kHistogram}) {
    check_padding_unseen(context, variant, kFewBuckets);
  }
}

}  // namespace
}  // namespace riffle::test
