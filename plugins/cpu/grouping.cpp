#include "plugins/cpu/grouping.h"

#include <algorithm>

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
  const Step& step = steps_[0];
  if ((common != middle && common != ids.back()) ||
      !add_step(kernels_.id_inside, ids.data(), common) || step.selected * 2 < rows_) {
    return find_runs(ids);
  }
  runs_[run_count_++] = {common, static_cast<std::uint32_t>(step.selected)};
  loose_ids_ = {peeled_ids_, rows_ - step.selected};
  const Items items{reinterpret_cast<const std::byte*>(ids.data()), sizeof ids[0], 0};
  pick({items, {step.mask, kAllRows}, 0}, loose_ids_.size(),
       reinterpret_cast<std::byte*>(peeled_ids_));
}

void Grouping::split(std::span<const std::uint32_t> ids, std::size_t buckets) {
  reset(ids.size());
  kernels_.ids.narrow(ids.data(), rows_, 1, buffers_[0]);
  const std::byte* narrow = buffers_[0];
  std::uint32_t sizes[kMaxSplitBuckets];
  sizes[0] = rows_;
  for (std::size_t bit = 1; bit < buckets; bit *= 2) {
    const Step& step = steps_[step_count_];
    if (add_step(kernels_.bit_clear, narrow, bit) && 2 * bit < buckets) {
      narrow = apply(step, narrow, 1, {});
    }
    kernels_.ids.split_sizes(step.mask, bit, sizes);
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

bool Grouping::add_step(Classify classify, const void* ids, std::uint64_t parameter) {
  Step& step = steps_[step_count_];
  const std::uint64_t parameters[] = {parameter, parameter};
  step.selected = classify(parameters, &ids, 0, rows_, 0, step.mask);
  if (step.selected == 0 || step.selected == rows_) return false;
  ++step_count_;
  return true;
}

void Grouping::pick(const Source& source, std::size_t picked, std::byte* to) const {
  kernels_.compressor.compress_for(source.items, picked, rows_, false)(source, 0, rows_, to);
}

const std::byte* Grouping::apply(const Step& step, const std::byte* items, std::size_t item_bytes,
                                 std::span<const std::byte> ahead) {
  std::byte* const to = buffers_[items == buffers_[0] ? 1 : 0];
  const std::size_t half = ahead.size() / 2;
  prefetch(ahead.data(), 0, half);
  pick({{items, item_bytes, 0}, {step.mask, 0}, 0}, step.selected, to);
  prefetch(ahead.data(), half, half);
  pick({{items, item_bytes, 0}, {step.mask, kAllRows}, 0}, rows_ - step.selected,
       to + step.selected * item_bytes);
  return to;
}

}  // namespace riffle::cpu
