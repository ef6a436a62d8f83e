#include "plugins/cpu/id_kernels.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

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

// For each pair of buckets, what an id adds to a byte that has four bits for the count of each.
alignas(16) constexpr auto kPairSteps = [] {
  std::array<std::array<std::uint8_t, kMaxFewBuckets>, kMaxFewBuckets / 2> steps{};
  for (std::size_t id = 0; id < kMaxFewBuckets; ++id) steps[id / 2][id] = 1 << id % 2 * 4;
  return steps;
}();

// Counts in each byte of a vector for each pair of buckets. Returns the rows that it took.
template <std::size_t Pairs>
std::size_t count_pairs(const std::uint32_t* ids, std::size_t rows, std::size_t buckets,
                        std::uint64_t* counts) {
  const hn::ScalableTag<std::uint8_t> d;
  const hn::ScalableTag<std::uint32_t> d32;
  const hn::ScalableTag<std::uint64_t> d64;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  constexpr std::size_t kMaxSteps = 15;
  if (kLanes < kMaxFewBuckets) return 0;  // The tables need a vector each.
  // Four buckets share each lane of a total.
  static_assert(kMaxTileRows < 1 << 16);
  hn::Vec<decltype(d64)> totals[Pairs / 2];
  for (auto& total : totals) total = hn::Zero(d64);
  const std::size_t whole = rows - rows % kLanes;
  for (std::size_t row = 0; row < whole;) {
    hn::Vec<decltype(d)> pairs[Pairs];
    for (auto& pair : pairs) pair = hn::Zero(d);
    for (const std::size_t end = std::min(whole, row + kMaxSteps * kLanes); row < end;) {
      auto packed = hn::Zero(d32);
      for (int byte = 0; byte < 4; ++byte, row += kLanes / 4) {
        packed = hn::Or(hn::ShiftLeft<8>(packed), hn::LoadU(d32, ids + row));
      }
#pragma GCC unroll 8
      for (std::size_t pair = 0; pair < Pairs; ++pair) {
        const auto steps = hn::LoadDup128(d, kPairSteps[pair].data());
        pairs[pair] = hn::Add(pairs[pair], hn::TableLookupBytes(steps, hn::BitCast(d, packed)));
      }
    }
#pragma GCC unroll 8
    for (std::size_t pair = 0; pair < Pairs; ++pair) {
      const auto even = hn::SumsOf8(hn::And(pairs[pair], hn::Set(d, 0x0f)));
      const auto odd = hn::ShiftLeft<12>(hn::Sub(hn::SumsOf8(pairs[pair]), even));
      const auto both = hn::Or(even, odd);
      totals[pair / 2] = hn::Add(totals[pair / 2], pair % 2 == 0 ? both : hn::ShiftLeft<32>(both));
    }
  }
#pragma GCC unroll 4
  for (std::size_t four = 0; four < Pairs / 2; ++four) {
    const std::uint64_t total = hn::GetLane(hn::SumOfLanes(d64, totals[four]));
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      if (4 * four + i < buckets) counts[4 * four + i] += total >> 16 * i & 0xffff;
    }
  }
  return whole;
}

void count_few(const std::uint32_t* ids, std::size_t rows, std::size_t buckets,
               std::uint64_t* counts) {
  const auto count = buckets <= 4 ? count_pairs<2> : buckets <= 8 ? count_pairs<4> : count_pairs<8>;
  for (std::size_t row = count(ids, rows, buckets, counts); row < rows; ++row) ++counts[ids[row]];
}

template <class D>
HWY_INLINE std::uint64_t mask_bits(D d, hn::Mask<D> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

void mark_digits(const std::uint8_t* ids, std::size_t rows, unsigned shift, TileMasks& masks,
                 std::uint32_t* sizes) {
  const hn::ScalableTag<std::uint8_t> d;
  // The rows with each digit before each word, in 16 bits.
  std::uint64_t before_word[kMaxTileRows / kWordRows + 1];
  std::uint64_t marked = before_word[0] = 0;
  for (std::size_t word = 0; word * kWordRows < rows; ++word) {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (std::size_t lane = 0; lane < kWordRows; lane += hn::MaxLanes(d)) {
      const auto vector = hn::LoadU(d, ids + word * kWordRows + lane);
      low |= mask_bits(d, hn::TestBit(vector, hn::Set(d, 1 << shift))) << lane;
      high |= mask_bits(d, hn::TestBit(vector, hn::Set(d, 2 << shift))) << lane;
    }
    const std::uint64_t words[] = {~high & ~low, ~high & low, high & ~low, high & low};
#pragma GCC unroll 4
    for (std::size_t digit = 0; digit < kMaxWays; ++digit) {
      masks[digit][word] = words[digit];
      marked += std::uint64_t{hwy::PopCount(words[digit])} << 16 * digit;
    }
    before_word[word + 1] = marked;
  }
  for (std::uint64_t run = 0, end = 0, before = 0; run < 1U << shift; ++run) {
    end += sizes[run];
    std::uint64_t through = before_word[end / kWordRows];
    for (std::size_t digit = 0; digit < kMaxWays && end % kWordRows != 0; ++digit) {
      const std::uint64_t bits = masks[digit][end / kWordRows] & first_rows(end % kWordRows);
      through += std::uint64_t{hwy::PopCount(bits)} << 16 * digit;
    }
    for (std::size_t digit = 0; digit < kMaxWays; ++digit) {
      sizes[(digit << shift) + run] = (through - before) >> 16 * digit & 0xffff;
    }
    before = through;
  }
}

}  // namespace

IdKernels make_id_kernels() { return {narrow, take_digit, run_length, count_few, mark_digits}; }

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(make_id_kernels);

IdKernels id_kernels(Simd simd) { return RIFFLE_FOR_SIMD(simd, make_id_kernels)(); }

}  // namespace riffle::cpu
#endif
