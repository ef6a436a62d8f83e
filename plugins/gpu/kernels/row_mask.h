// A predicate's verdicts on a thread's rows.
#pragma once

#include "plugins/gpu/kernels/tile.h"

namespace riffle_gpu {

// A bit for each of a thread's rows.
template <class Policy>
class RowMask {
 public:
  static constexpr u32 kGroup = Policy::kGroup;

  // A row's bit, and the word that holds it.
  static RIFFLE_INLINE u32 bit(u32 round, u32 index) { return 1U << (round * kGroup + index) % 32; }
  RIFFLE_INLINE u32 word(u32 round) const { return words_[round * kGroup / 32]; }

  RIFFLE_INLINE void set(u32 round, u32 index, bool value) {
    if (value) words_[round * kGroup / 32] |= bit(round, index);
  }
  RIFFLE_INLINE u32 count(u32 round) const {
    return popcount(word(round) & first_bits(kGroup) << round * kGroup % 32);
  }
  RIFFLE_INLINE u32 count() const {
    u32 sum = 0;
    RIFFLE_UNROLL
    for (const u32 bits : words_) sum += popcount(bits);
    return sum;
  }

  RIFFLE_INLINE void clear_outside(const Tile<Policy>& tile) {
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      const u32 start = Tile<Policy>::group_start(round);
      const auto below = [&](u32 place) {
        return first_bits(clamp(place, start, start + kGroup) - start);
      };
      const u32 outside = first_bits(kGroup) ^ below(tile.end) ^ below(tile.begin);
      words_[round * kGroup / 32] &= ~(outside << round * kGroup % 32);
    }
  }

  RIFFLE_INLINE void keep_packed() {
    RIFFLE_UNROLL
    for (u32& bits : words_) RIFFLE_OPAQUE(bits);
  }

 private:
  static RIFFLE_INLINE u32 first_bits(u32 count) { return (1U << count) - 1; }

  u32 words_[(kGroup * Policy::kRounds + 31) / 32] = {};
};

template <class Policy>
RIFFLE_INLINE RowMask<Policy> classify(const Arguments<Policy>& arguments, const Tile<Policy>& tile,
                                       const typename Policy::Keys& keys) {
  RowMask<Policy> selected;
  RIFFLE_UNROLL
  for (u32 round = 0; round < Policy::kRounds; ++round) {
    RIFFLE_UNROLL
    for (u32 index = 0; index < Policy::kGroup; ++index) {
      selected.set(round, index, keys.result(arguments, tile, round, index));
    }
  }
  if (!tile.whole()) selected.clear_outside(tile);
  selected.keep_packed();
  return selected;
}

}  // namespace riffle_gpu
