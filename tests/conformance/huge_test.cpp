// The two-way primitives at lengths past 32 bits.
#include "tests/conformance/call.h"
#include "tests/conformance/periodic.h"

namespace riffle::test {
namespace {

void check_huge(Context& context, std::int64_t rows) {
  if (context.device.info().memory_bytes < 3 * rows) GTEST_SKIP() << "too little memory";
  const Stream& stream = context.stream;
  const Column pattern = random_column(Scalar::uint8, kPeriod, context.random);
  const Buffer input = repeat(stream, pattern, rows);
  const Buffer output = stream.allocate(pattern.type, rows);
  const Buffer offsets = stream.allocate<std::int64_t>(3);
  const Buffer total = offsets.slice(1, 1);

  EXPECT_EQ(stream.read(count(stream, input, Op::less(256))), rows);

  // The limit moves with each call, so that the last call's output cannot pass for this one's.
  int limit = 190;
  for (const Variant& variant : {kStable, kUnordered, kReversed, kCopy, kSelect}) {
    SCOPED_TRACE(variant.name);
    const Op op = Op::less(++limit);
    const Part selected(pattern, rows, [&](int item) { return item < limit; });
    const Part rejected(pattern, rows, [&](int item) { return item >= limit; });
    const Buffer front = output.slice(0, selected.size());
    const Buffer back = output.slice(selected.size(), rejected.size());
    if (variant.primitive == Primitive::partition) {
      partition_into(stream, input, op, output, offsets, {.order = variant.order});
      ASSERT_EQ(stream.download<std::int64_t>(offsets), (Rows{0, selected.size(), rows}));
    } else if (variant.primitive == Primitive::partition_copy) {
      partition_copy_into(stream, input, op, front, back, total);
    } else {
      select_into(stream, input, op, front, total);
    }
    ASSERT_EQ(stream.read(total), selected.size());
    EXPECT_EQ(stream.read(count(stream, front, op)), selected.size());

    const bool any_order = variant.order == Order::unordered;
    expect_windows(context, front, [&](std::int64_t index, long double item) {
      return any_order ? item < limit : item == pattern.bytes[selected[index] % kPeriod];
    });
    if (variant.primitive == Primitive::select) continue;
    expect_windows(context, back, [&](std::int64_t index, long double item) {
      if (variant.order == Order::reversed) index = rejected.size() - 1 - index;
      return any_order ? item >= limit : item == pattern.bytes[rejected[index] % kPeriod];
    });
  }

  const std::uint8_t last = pattern.bytes[(rows - 1) % kPeriod];
  const Part like_last(pattern, rows, [&](int item) { return item == last; });
  const Buffer indices = stream.allocate<std::int64_t>(like_last.size());
  select_indices_into(stream, input, Op::equal(last), indices, total);
  ASSERT_EQ(stream.read(total), like_last.size());
  expect_windows(context, indices, [&](auto index, auto item) { return item == like_last[index]; });
}

CONFORMANCE_TEST_FROM(huge, huge, below_2_to_the_31) { check_huge(context, (1LL << 31) - 1); }
CONFORMANCE_TEST_FROM(huge, huge, above_2_to_the_31) { check_huge(context, (1LL << 31) + 1); }
CONFORMANCE_TEST_FROM(huge, huge, above_2_to_the_32) { check_huge(context, (1LL << 32) + 1); }

}  // namespace
}  // namespace riffle::test
