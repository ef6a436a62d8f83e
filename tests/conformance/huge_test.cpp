// Lengths past 32 bits. The input repeats a short pattern, so any stretch of the result is known.
#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

constexpr std::int64_t kPeriod = 100'003;
constexpr std::int64_t kWindow = 1 << 14;

// The rows on one side of a predicate, in input order.
class Part {
 public:
  Part(const Column& pattern, std::int64_t rows, const std::function<bool(std::uint8_t)>& holds) {
    for (std::int64_t row = 0; row < kPeriod; ++row) {
      if (!holds(pattern.bytes[row])) continue;
      in_pattern_.push_back(row);
      size_ += rows / kPeriod + (row < rows % kPeriod ? 1 : 0);
    }
  }

  std::int64_t size() const { return size_; }
  std::int64_t operator[](std::int64_t index) const {
    const std::int64_t each = std::ssize(in_pattern_);
    return index / each * kPeriod + in_pattern_[index % each];
  }

 private:
  Rows in_pattern_;
  std::int64_t size_ = 0;
};

Buffer repeat(const Stream& stream, const Column& pattern, std::int64_t rows) {
  Buffer buffer = stream.allocate(pattern.type, rows);
  stream.upload(pattern.bytes.data(), buffer.slice(0, kPeriod));
  for (std::int64_t done = kPeriod; done < rows; done *= 2) {
    const std::int64_t more = std::min(done, rows - done);
    stream.copy(buffer.slice(0, more), buffer.slice(done, more));
  }
  return buffer;
}

// Checks windows at both ends, across 2^31 and 2^32, and at random.
void expect_windows(Context& context, const Buffer& buffer,
                    const std::function<bool(std::int64_t, long double)>& is_right) {
  Rows centres{0, std::int64_t{1} << 31, std::int64_t{1} << 32, buffer.size()};
  for (int more = 0; more < 12; ++more) centres.push_back(draw(context.random, 0, buffer.size()));
  const std::int64_t length = std::min(kWindow, buffer.size());
  for (const std::int64_t centre : centres) {
    const auto first = std::clamp<std::int64_t>(centre - length / 2, 0, buffer.size() - length);
    const Column window = download(context.stream, buffer.slice(first, length));
    for (std::int64_t row = 0; row < length; ++row) {
      ASSERT_TRUE(is_right(first + row, window.number(row))) << "at row " << first + row;
    }
  }
}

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
