#include "core/operators/bucket_functions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "core/access.h"
#include "core/fail.h"
#include "core/operators/stored_types.h"
#include "riffle/buckets.h"

namespace riffle {

using detail::Access;
using detail::refuse;

namespace {

// Each built-in function is also text, which is what the GPUs compile.
Op built_in(std::uint32_t kind, const Op& text, std::vector<std::size_t> reads = {0}) {
  detail::OpShape shape = Access::shape(text);
  shape.kind = kind;
  shape.reads = std::move(reads);
  return Access::op(detail::seal(std::move(shape)), Access::values(text));
}

void check_count(std::int64_t count) {
  if (count < 1 || count > Buckets::kMaxCount) {
    refuse("{} buckets are not allowed: the number is from 1 to {}", count, Buckets::kMaxCount);
  }
}

const Op& identity() {
  static const Op op = built_in(RIFFLE_OPERATOR_IDS, Op("x"));
  return op;
}

void check_sorted(const Stream& stream, const Buffer& splitters) {
  if (splitters.type().is_record()) {
    refuse("splitters are scalars, not {}", splitters.type().name());
  }
  detail::with_stored_type(static_cast<std::uint32_t>(splitters.type().scalar()), [&]<class T>() {
    std::vector<T> items(splitters.size());
    stream.download(splitters, items.data());
    for (std::size_t at = 0; at < items.size(); ++at) {
      const auto value = riffle_op::value_of(items[at]);
      if (!(riffle_op::value_of(items[at == 0 ? 0 : at - 1]) <= value)) {
        refuse("the splitters must be sorted, with no NaN: splitter {} is {}", at, +value);
      }
    }
  });
}

}  // namespace

Buckets::Buckets(Op text, std::int64_t count) : op_(std::move(text)), count_(count) {
  check_count(count);
  if (Access::shape(op_).comparison) {
    refuse("a built-in comparison is no bucket function: pass it to partition by itself");
  }
}

Buckets Buckets::ids(std::int64_t count) { return {identity(), count}; }

Buckets Buckets::ids(const Buffer& ids, std::int64_t count) { return {identity().on(ids), count}; }

Buckets Buckets::bits(int first, int width) {
  constexpr int kMostWidth = std::countr_zero(static_cast<std::uint64_t>(kMaxCount));
  if (first < 0 || first > 63 || width < 0 || width > kMostWidth) {
    refuse("{} bits from bit {} are not allowed: at most {}, from bit 0 to 63", width, first,
           kMostWidth);
  }
  const Op text = Op("uint32_t(x >> first) & mask")
                      .with("first", static_cast<std::uint32_t>(first))
                      .with("mask", (1U << width) - 1);
  return {built_in(RIFFLE_OPERATOR_BITS, text), std::int64_t{1} << width};
}

Buckets Buckets::hash(std::int64_t count, const std::vector<int>& columns) {
  check_count(count);
  if (columns.empty() || *std::ranges::min_element(columns) < 0) {
    refuse("a hash needs one or more column numbers, none of them negative");
  }
  const Op text = Op(fmt::format("hash_bucket(hash(x{}), buckets)", fmt::join(columns, ", x")))
                      .with("buckets", static_cast<std::uint32_t>(count));
  std::vector<std::size_t> reads(columns.begin(), columns.end());
  std::vector<std::size_t> sorted = reads;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    refuse("the hash names column {} twice", *twice);
  }
  return {built_in(RIFFLE_OPERATOR_HASH, text, std::move(reads)), count};
}

Buckets Buckets::splitters(const Stream& stream, const Buffer& sorted) {
  check_count(sorted.size() + 1);
  check_sorted(stream, sorted);
  const Op text = Op("count_not_above(reinterpret_cast<const Key0*>(splitters), count, x)")
                      .with("splitters", reinterpret_cast<std::uint64_t>(sorted.data()))
                      .with("count", static_cast<std::uint32_t>(sorted.size()));
  Buckets buckets(built_in(RIFFLE_OPERATOR_SPLITTERS, text), sorted.size() + 1);
  buckets.splitters_ = sorted;
  return buckets;
}

Buckets Buckets::on(Columns keys) const {
  Buckets buckets = *this;
  buckets.op_ = op_.on(keys);
  return buckets;
}

Op detail::row_numbers(const Buffer& rows) { return identity().on(rows); }

void detail::check_bucket_keys(const Op& op, std::span<const Type> keys) {
  const std::uint32_t kind = Access::shape(op).kind;
  if (kind != RIFFLE_OPERATOR_IDS && kind != RIFFLE_OPERATOR_BITS) return;
  if (keys[0].is_record() || keys[0].scalar() > Scalar::uint64) {
    refuse("ids, row numbers and bit fields need a column of integers, not {}", keys[0].name());
  }
  if (kind == RIFFLE_OPERATOR_BITS) {
    const std::uint64_t first = Access::values(op)[0].bits();
    const auto width = static_cast<std::uint64_t>(std::popcount(Access::values(op)[1].bits()));
    if (first + std::max<std::uint64_t>(width, 1) > 8 * keys[0].bytes()) {
      refuse("{} bits from bit {} do not lie in {}", width, first, keys[0].name());
    }
  }
}

}  // namespace riffle
