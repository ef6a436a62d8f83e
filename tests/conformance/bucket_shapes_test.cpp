// The k-way primitives over numbers of buckets, lengths, spreads of ids, tables and memory layouts.
#include "tests/conformance/bucket_call.h"

namespace riffle::test {
namespace {

CONFORMANCE_TEST(buckets, of_every_number) {
  for (const std::int64_t buckets :
       scaled(Rows{1, 3, 16, 256, 257, 1000, 70'000},
              Rows{1, 2, 3, 5, 16, 17, 256, 257, 1000, 65'536, 1 << 20})) {
    for (const std::int64_t rows : Rows{0, 1, 777, many_rows()}) {
      check(context.stream, kBucketed, by_ids(pair_table(), rows, buckets, context.random));
    }
  }
}

TEST_OF_EACH(kBucketVariants, normal, buckets, of_a_million) {
  for (const std::int64_t rows : Rows{0, 777, many_rows()}) {
    check(context.stream, variant, by_ids(pair_table(), rows, 1 << 20, context.random));
  }
}

CONFORMANCE_TEST(buckets, with_no_items_give_zero_offsets) {
  const Stream& stream = context.stream;
  const Partitioned result =
      partition(stream, {stream.allocate<std::int32_t>(0), stream.allocate<std::uint32_t>(0)},
                Buckets::ids(3));
  EXPECT_EQ(stream.download<std::int64_t>(result.offsets), (Rows{0, 0, 0, 0}));
}

BUCKET_TEST(buckets, at_lengths_round_powers_of_two) {
  for (const std::int64_t buckets : usual_counts(variant)) {
    check(context.stream, variant, by_ids(pair_table(), 0, buckets, context.random));
    for (std::int64_t power = 2; power <= scaled(1 << 12, 1 << 17); power *= 2) {
      for (const std::int64_t rows : {power - 1, power, power + 1}) {
        check(context.stream, variant, by_ids(pair_table(), rows, buckets, context.random));
      }
    }
  }
}

BUCKET_TEST(buckets, at_random_lengths_in_every_kind_of_output) {
  for (const std::int64_t buckets : usual_counts(variant)) {
    for (const Outputs outputs : {Outputs::full, Outputs::longer, Outputs::allocated}) {
      const std::int64_t rows = draw(context.random, 1, many_rows() / 2);
      // Any number down to the next power of two shares the kernels.
      const std::int64_t fewer = buckets - draw(context.random, 0, buckets / 4);
      check(context.stream, variant, by_ids(pair_table(), rows, fewer, context.random),
            {.outputs = outputs});
    }
  }
}

BUCKET_TEST(buckets, with_skew) {
  for (const std::int64_t buckets : usual_counts(variant)) {
    for (std::size_t spread = 1; spread < kSpreadNames.size(); ++spread) {
      SCOPED_TRACE(kSpreadNames.at(spread));
      check(
          context.stream, variant,
          by_ids(pair_table(), some_rows(), buckets, context.random, static_cast<Spread>(spread)));
    }
  }
}

// Skewed lengths straddle a tile; dirty scratch comes with every other skew.
void check_layouts(Context& context, const Variant& variant,
                   const std::function<BucketProblem(std::int64_t)>& make) {
  for (std::int64_t skew = 0; skew <= 16; skew += scaled(5, 1)) {
    const std::int64_t rows = skew % 4 == 1 ? draw(context.random, 1, 40)
                                            : draw(context.random, 1, scaled(6'000, 40'000));
    check(context.stream, variant, make(rows), {.skew = skew, .own_scratch = skew % 2 == 0});
  }
}

BUCKET_TEST(buckets_memory, misaligned_and_with_dirty_scratch) {
  for (const std::int64_t buckets : usual_counts(variant)) {
    const auto make = [&](auto rows) {
      return by_ids(pair_table(), rows, buckets, context.random);
    };
    check_layouts(context, variant, make);
    check(context.stream, variant, make(0), {.own_scratch = true});
    check(context.stream, variant, make(many_rows()), {.skew = 3, .own_scratch = true});
  }
}

CONFORMANCE_TEST(buckets_memory, scratch_is_small_up_to_256_buckets) {
  constexpr std::int64_t kRows = 1 << 26;
  const auto expect_small = [&](const std::vector<Type>& types, const Buckets& buckets) {
    std::size_t row_bytes = 0;
    for (const Type type : types) row_bytes += type.bytes();
    EXPECT_LT(scratch_bytes(context.device, Primitive::bucket_partition, {types, kRows}, buckets),
              kRows * row_bytes / 20 + kRows)
        << buckets.count() << " buckets, rows of " << row_bytes << " bytes";
  };
  expect_small(pair_table(), Buckets::ids(kFewBuckets));
  expect_small(pair_table(), Buckets::ids(256));
  expect_small(mixed_id_table(), Buckets::ids(kFewBuckets));
  if (settings().scale == Scale::small) return;
  expect_small({Scalar::uint8}, Buckets::bits(0, 8));
  expect_small({Scalar::uint32}, Buckets::bits(0, 8));
  expect_small({Scalar::int32, Type::record(128, 8)}, Buckets::ids(kFewBuckets));
}

void check_table(Context& context, const std::vector<Type>& types, std::int64_t most_rows,
                 const Rows& counts = {kFewBuckets, kManyBuckets}) {
  for (const std::int64_t buckets : counts) {
    for (const std::int64_t rows : Rows{1, 257, most_rows}) {
      const BucketProblem problem = by_ids(types, rows, buckets, context.random);
      check(context.stream, kBucketed, problem);
      check(context.stream, kBucketed, problem, {.skew = 1 + rows % 7, .own_scratch = true});
    }
  }
}

CONFORMANCE_TEST(buckets_tables, of_mixed_widths) {
  for (const std::int64_t buckets : {kFewBuckets, kManyBuckets}) {
    const auto make = [&](auto rows) {
      return by_ids(mixed_id_table(), rows, buckets, context.random);
    };
    check_layouts(context, kBucketed, make);
    check(context.stream, kBucketed, make(some_rows()));
    if (settings().scale != Scale::small)
      check(context.stream, kBucketedUnordered, make(some_rows()));
  }
}

// Only here can a backend find each item's bucket from the item itself.
CONFORMANCE_TEST(buckets_tables, of_the_ids_alone) {
  for (const Scalar type : {Scalar::int32, Scalar::int64}) {
    for (const std::int64_t buckets : {200, 40'000, 300'000}) {
      check_layouts(context, kBucketed,
                    [&](auto rows) { return by_ids({type}, rows, buckets, context.random); });
    }
  }
}

CONFORMANCE_TEST(buckets_tables, of_records_of_every_size) {
  check_table(context,
              {Scalar::int32, Type::record(3), Type::record(12, 4), Type::record(128, 8),
               Type::record(4096)},
              scaled(601, 5'003), scaled(Rows{kFewBuckets}, Rows{kFewBuckets, kManyBuckets}));
}

CONFORMANCE_TEST_FROM(normal, buckets_tables, of_one_record) {
  check_table(context, {Scalar::int32, Type::record(3)}, some_rows(), {256});
  check_table(context, {Scalar::int32, Type::record(12, 4)}, some_rows(), {kManyBuckets});
  check_table(context, {Scalar::int32, Type::record(128, 8)}, 50'021, {kFewBuckets});
}

CONFORMANCE_TEST_FROM(normal, buckets_tables, of_200_columns) {
  const std::vector<Type> kinds = mixed_id_table();
  std::vector<Type> types(200);
  for (std::size_t index = 0; index < types.size(); ++index) {
    types[index] = kinds[index % kinds.size()];
  }
  check_table(context, types, 10'007);
}

CONFORMANCE_TEST(buckets_tables, with_keys_that_do_not_move) {
  for (const std::int64_t buckets : {kFewBuckets, kManyBuckets}) {
    check_layouts(context, kBucketed, [&](auto rows) {
      return by_unmoved_ids(Scalar::int64, plain_table(), rows, buckets, context.random);
    });
  }
  if (settings().scale == Scale::small) return;
  check(context.stream, kBucketed,
        by_unmoved_ids(Scalar::uint32, mixed_table(), some_rows(), 65'536, context.random));
  check(
      context.stream, kBucketed,
      by_unmoved_ids(Scalar::uint8, {Type::row(Scalar::float16, 2048)}, 3'001, 64, context.random));
}

CONFORMANCE_TEST(buckets_tables, of_keys_alone) {
  for (const Variant& variant : {kPermutation, kHistogram}) {
    check(context.stream, variant,
          by_unmoved_ids(Scalar::int32, {}, some_rows(), kFewBuckets, context.random));
  }
}

}  // namespace
}  // namespace riffle::test
