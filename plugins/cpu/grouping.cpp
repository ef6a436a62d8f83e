#include "plugins/cpu/grouping.h"

#include <algorithm>
#include <functional>

namespace riffle::cpu {

void Grouping::reset(std::size_t rows) {
  rows_ = rows;
  step_count_ = 0;
  run_count_ = 0;
  loose_ids_ = {};
}

void Grouping::find_runs(std::span<const std::uint32_t> ids) {
  static_assert(kMaxTileRows / kLeastMeanRun + 2 <= kMaxSplitBuckets);
  reset(ids.size());
  std::size_t row = 0;
  while (row < rows_ && run_count_ < row / kLeastMeanRun + 2) {
    const std::size_t length = kernels_.ids.run_length(&ids[row], rows_ - row);
    runs_[run_count_++] = {ids[row], static_cast<std::uint32_t>(length)};
    row += length;
  }
  loose_ids_ = ids.subspan(row);
}

void Grouping::peel(std::span<const std::uint32_t> ids) {
  reset(ids.size());
  const std::uint32_t middle = ids[rows_ / 2];
  const std::uint32_t common = middle == ids.back() ? middle : ids.front();
  if (common != middle && common != ids.back()) return find_runs(ids);
  TileMasks& masks = steps_[0].masks;
  const std::uint64_t range[] = {common, common};
  const void* const column = ids.data();
  const std::size_t most = kernels_.id_inside(range, &column, 0, rows_, 0, masks[0]);
  if (most * 2 < rows_) return find_runs(ids);
  runs_[run_count_++] = {common, static_cast<std::uint32_t>(most)};
  if (!keep_step({most, rows_ - most})) return;
  std::transform(masks[0], masks[0] + divide_up(rows_, kWordRows), masks[1], std::bit_not{});
  loose_ids_ = {peeled_ids_, rows_ - most};
  const Items items{reinterpret_cast<const std::byte*>(column), sizeof ids[0], 0};
  kernels_.compressor.compress_for(items, rows_ - most, rows_, false)(
      {items, {masks[1], 0}, 0}, 0, rows_, reinterpret_cast<std::byte*>(peeled_ids_));
}

const std::uint8_t* Grouping::narrow(std::span<const std::uint32_t> ids) {
  kernels_.ids.narrow(ids.data(), ids.size(), 1, buffers_[0]);
  return reinterpret_cast<const std::uint8_t*>(buffers_[0]);
}

void Grouping::split(std::span<const std::uint8_t> ids, std::size_t buckets) {
  reset(ids.size());
  const std::byte* sorted = std::as_bytes(ids).data();
  std::uint32_t sizes[kMaxSplitBuckets];
  sizes[0] = rows_;
  for (unsigned shift = 0; 1U << shift < buckets; shift += 2) {
    Step& step = steps_[step_count_];
    kernels_.ids.mark_digits(reinterpret_cast<const std::uint8_t*>(sorted), rows_, shift,
                             step.masks, sizes);
    std::array<std::size_t, kMaxWays> marked{};
    for (std::size_t run = 0; run < kMaxWays << shift; ++run) marked[run >> shift] += sizes[run];
    if (keep_step(marked) && kMaxWays << shift < buckets) sorted = apply(step, sorted, 1, {});
  }
  for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
    if (sizes[bucket] != 0) runs_[run_count_++] = {bucket, sizes[bucket]};
  }
}

const std::byte* Grouping::arrange(const std::byte* items, std::size_t item_bytes,
                                   std::size_t prefetch_bytes) {
  const std::byte* const ahead = items + prefetch_bytes;
  if (step_count_ == 0) {
    const std::size_t in_runs = (rows_ - loose_ids_.size()) * item_bytes;
    if (prefetch_bytes != 0 && item_bytes < kLineBytes) prefetch(ahead, 0, in_runs);
    return items;
  }
  // Each step prefetches a share, so that main memory works while the steps do.
  const std::size_t share = prefetch_bytes != 0 ? rows_ * item_bytes / step_count_ : 0;
  for (std::size_t step = 0; step < step_count_; ++step) {
    items = apply(steps_[step], items, item_bytes, {ahead + step * share, share});
  }
  return items;
}

bool Grouping::keep_step(const std::array<std::size_t, kMaxWays>& marked) {
  Step& step = steps_[step_count_];
  step.ways = 0;
  for (std::size_t way = 0; way < kMaxWays; ++way) {
    if (marked[way] != 0) step.shares[step.ways++] = {step.masks[way], marked[way]};
  }
  if (step.ways < 2) return false;
  ++step_count_;
  return true;
}

const std::byte* Grouping::apply(const Step& step, const std::byte* items, std::size_t item_bytes,
                                 std::span<const std::byte> ahead) {
  std::byte* const to = buffers_[items == buffers_[0] ? 1 : 0];
  kernels_.compressor.spread({items, item_bytes, 0}, rows_, {step.shares, step.ways}, ahead, to);
  return to;
}

}  // namespace riffle::cpu
