// How many selected rows come before each of a thread's groups: in its wave, then in its block.
#pragma once

#include "plugins/gpu/kernels/tile.h"

namespace riffle_gpu {

constexpr u32 bit_width(u32 value) { return value == 0 ? 0 : 1 + bit_width(value / 2); }

RIFFLE_INLINE u32 wave_inclusive_sum(u32 value) {
  RIFFLE_UNROLL
  for (u32 distance = 1; distance < kWave; distance *= 2) {
    const u32 earlier = shuffle_up(value, distance);
    if (lane_index() >= distance) value += earlier;
  }
  return value;
}

// Several rounds' counts share a word, and so one scan.
template <class Policy>
class WaveRanks {
 public:
  WaveRanks() = default;

  RIFFLE_INLINE explicit WaveRanks(const RowMask<Policy>& selected) {
    if constexpr (Policy::kBallotScan) {
      scan_by_ballots(selected);
    } else {
      scan_by_shuffles(selected);
    }
  }

  // The round's selected rows: in the lanes below this one, and in all lanes.
  RIFFLE_INLINE u32 below(u32 round) const { return field(below_, round); }
  RIFFLE_INLINE u32 total(u32 round) const { return field(totals_, round); }

 private:
  static constexpr u32 kBits = bit_width(kWave * Policy::kGroup);
  static constexpr u32 kPerWord = 32 / kBits;
  static constexpr u32 kWords = (Policy::kRounds + kPerWord - 1) / kPerWord;

  static RIFFLE_INLINE u32 field(const u32 (&words)[kWords], u32 round) {
    return words[round / kPerWord] >> (round % kPerWord * kBits) & ((1U << kBits) - 1);
  }
  static RIFFLE_INLINE void add(u32 (&words)[kWords], u32 round, u32 count) {
    words[round / kPerWord] += count << (round % kPerWord * kBits);
  }

  RIFFLE_INLINE void scan_by_shuffles(const RowMask<Policy>& selected) {
    u32 own[kWords] = {};
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) add(own, round, selected.count(round));
    RIFFLE_UNROLL
    for (u32 word = 0; word < kWords; ++word) {
      const u32 through = wave_inclusive_sum(own[word]);
      below_[word] = through - own[word];
      totals_[word] = shuffle(through, kWave - 1);
    }
  }

  // A ballot for each bit of the lanes' counts.
  RIFFLE_INLINE void scan_by_ballots(const RowMask<Policy>& selected) {
    const LaneMask lanes_below = (LaneMask{1} << lane_index()) - 1;
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      RIFFLE_UNROLL
      for (u32 weight = 1; weight <= Policy::kGroup; weight *= 2) {
        const LaneMask votes = ballot((selected.count(round) & weight) != 0);
        add(below_, round, popcount(votes & lanes_below) * weight);
        add(totals_, round, popcount(votes) * weight);
      }
    }
  }

  u32 below_[kWords] = {};
  u32 totals_[kWords] = {};
};

// Sums of one value from each thread, in shared memory. A barrier must lie between `add` and the
// reads, and another before the next `add`.
struct BlockSum {
  RIFFLE_INLINE void add(u32 value) {
    const u32 sum = wave_sum(value);
    if (lane_index() == 0) waves[wave_index()] = sum;
  }
  RIFFLE_INLINE u32 of_first_waves(u32 count) const {
    return wave_sum(lane_index() < count ? waves[lane_index()] : 0);
  }

  u32 waves[32];
};

// The same for values whose sum needs up to 54 bits.
struct WideBlockSum {
  static constexpr u32 kLowBits = 22;

  RIFFLE_INLINE void add(u64 value) {
    low.add(static_cast<u32>(value) & ((1U << kLowBits) - 1));
    high.add(static_cast<u32>(value >> kLowBits));
  }
  RIFFLE_INLINE u64 of_first_waves(u32 count) const {
    const u64 top = high.of_first_waves(count);
    return (top << kLowBits) + low.of_first_waves(count);
  }

  BlockSum low;
  BlockSum high;
};

}  // namespace riffle_gpu
