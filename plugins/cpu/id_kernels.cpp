#include "plugins/cpu/id_kernels.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "plugins/cpu/identify.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/id_kernels.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Id>
HWY_INLINE void narrow_to(const std::uint32_t* ids, std::size_t rows, Id* HWY_RESTRICT to) {
  for (std::size_t row = 0; row < rows; ++row) to[row] = static_cast<Id>(ids[row]);
}

void narrow(const std::uint32_t* ids, std::size_t rows, std::size_t id_bytes, void* to) {
  if (id_bytes == 1) return narrow_to(ids, rows, static_cast<std::uint8_t*>(to));
  if (id_bytes == 2) return narrow_to(ids, rows, static_cast<std::uint16_t*>(to));
  std::memcpy(to, ids, rows * sizeof *ids);
}

void take_digit(const std::uint32_t* ids, std::size_t rows, unsigned shift, std::uint32_t mask,
                std::uint32_t* to) {
  for (std::size_t row = 0; row < rows; ++row) to[row] = ids[row] >> shift & mask;
}

std::size_t run_length(const std::uint32_t* ids, std::size_t rows) {
  const hn::ScalableTag<std::uint32_t> d;
  const auto id = hn::Set(d, ids[0]);
  std::size_t row = 0;
  for (; row + hn::Lanes(d) <= rows; row += hn::Lanes(d)) {
    const std::intptr_t lane = hn::FindFirstTrue(d, hn::Ne(hn::LoadU(d, ids + row), id));
    if (lane >= 0) return row + lane;
  }
  while (row < rows && ids[row] == ids[0]) ++row;
  return row;
}

void count_few(const std::uint8_t* ids, std::size_t rows, std::size_t buckets,
               std::uint64_t* counts) {
  constexpr std::size_t kTogether = 4;
  const hn::ScalableTag<std::uint8_t> d;
  const std::size_t whole = rows - rows % hn::Lanes(d);
  for (std::size_t first = 0; first < buckets; first += kTogether) {
    std::size_t sums[kTogether] = {};
    for (std::size_t row = 0; row < whole; row += hn::Lanes(d)) {
      const auto vector = hn::LoadU(d, ids + row);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kTogether; ++i) {
        sums[i] += hn::CountTrue(d, hn::Eq(vector, hn::Set(d, first + i)));
      }
    }
    for (std::size_t i = 0; i < kTogether; ++i) {
      if (first + i < buckets) counts[first + i] += sums[i];
    }
  }
  for (std::size_t row = whole; row < rows; ++row) ++counts[ids[row]];
}

void split_sizes(const std::uint64_t* mask, std::size_t count, std::uint32_t* sizes) {
  const std::size_t words = divide_up(std::reduce(sizes, sizes + count), kWordRows);
  std::uint32_t before_word[kMaxTileRows / kWordRows + 1];
  before_word[0] = 0;
  for (std::size_t word = 0; word < words; ++word) {
    before_word[word + 1] = before_word[word] + hwy::PopCount(mask[word]);
  }
  for (std::size_t run = 0, end = 0, before = 0; run < count; ++run) {
    end += sizes[run];
    std::size_t through = before_word[end / kWordRows];
    if (end % kWordRows != 0) {
      through += hwy::PopCount(mask[end / kWordRows] & first_rows(end % kWordRows));
    }
    sizes[count + run] = sizes[run] - (through - before);
    sizes[run] = through - before;
    before = through;
  }
}

}  // namespace

IdKernels make_id_kernels() { return {narrow, take_digit, run_length, count_few, split_sizes}; }

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(make_id_kernels);

IdKernels id_kernels(Simd simd) { return RIFFLE_FOR_SIMD(simd, make_id_kernels)(); }

}  // namespace riffle::cpu
#endif
