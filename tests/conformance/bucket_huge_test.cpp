// The k-way primitives at lengths, and with tables of counts, past 32 bits.
#include "tests/conformance/bucket_call.h"
#include "tests/conformance/periodic.h"

namespace riffle::test {
namespace {

// Partitions bytes by their top `width` bits.
void check_huge(Context& context, std::int64_t rows, int width, const Policy& policy = {}) {
  const Stream& stream = context.stream;
  const Buckets buckets = Buckets::bits((8 - width) % 8, width);
  const Options options{.tuning = policy};
  const auto scratch = static_cast<std::int64_t>(scratch_bytes(
      context.device, Primitive::bucket_partition, {{Scalar::uint8}, rows}, buckets, options));
  if (context.device.info().memory_bytes < 3 * rows + scratch) GTEST_SKIP() << "too little memory";

  const Column pattern = random_column(Scalar::uint8, kPeriod, context.random);
  std::vector<Part> parts;
  Rows sizes;
  Rows offsets{0};
  for (int id = 0; id < buckets.count(); ++id) {
    parts.emplace_back(pattern, rows, [&](int item) { return item >> (8 - width) == id; });
    sizes.push_back(parts.back().size());
    offsets.push_back(offsets.back() + sizes.back());
  }

  const Buffer input = repeat(stream, pattern, rows);
  const Partitioned result = partition(stream, input, buckets, options);
  ASSERT_EQ(stream.download<std::int64_t>(result.offsets), offsets);
  EXPECT_EQ(stream.download<std::int64_t>(histogram(stream, result.columns, buckets, options)),
            sizes);
  expect_windows(context, result.columns[0], [&](std::int64_t place, long double item) {
    const auto id = std::ranges::upper_bound(offsets, place) - offsets.begin() - 1;
    return item == pattern.bytes[parts[id][place - offsets[id]] % kPeriod];
  });
}

CONFORMANCE_TEST_FROM(huge, buckets_huge, above_2_to_the_32) {
  check_huge(context, (1LL << 32) + 1, 8);
}

// With fewer buckets than values, the order within each shows.
CONFORMANCE_TEST_FROM(huge, buckets_huge, stable_above_2_to_the_32) {
  check_huge(context, (1LL << 32) + 1, 4);
}

CONFORMANCE_TEST_FROM(huge, buckets_huge, one_bucket_above_2_to_the_32) {
  check_huge(context, (1LL << 32) + 1, 0);
}

// A GPU's least tiles, of 128 rows or fewer, make tiles x buckets pass 2^31.
CONFORMANCE_TEST_FROM(huge, buckets_huge, with_the_most_tiles) {
  Policy policy = least_policy(context.device);
  // These would split the buckets among several passes.
  policy.erase("digit_bits");
  policy.erase("groups");
  check_huge(context, (1LL << 31) + 1, 7, policy);
}

}  // namespace
}  // namespace riffle::test
