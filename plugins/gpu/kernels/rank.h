// How many selected rows come before each of a thread's groups in its wave.
#pragma once

#include "plugins/gpu/kernels/block_sum.h"
#include "plugins/gpu/kernels/row_mask.h"

namespace riffle_gpu {

constexpr u32 bit_width(u32 value) { return value == 0 ? 0 : 1 + bit_width(value / 2); }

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

}  // namespace riffle_gpu
