// Sums and scans over a wave and over a block.
#pragma once

#include "plugins/gpu/kernels/wave_fold.h"

namespace riffle_gpu {

RIFFLE_INLINE u32 wave_inclusive_sum(u32 value) {
  return wave_scan(value, [](u32 earlier, u32 later) { return earlier + later; });
}

// Sums of one value from each thread, in shared memory. A barrier must lie between `add` and the
// reads, and another before the next `add`.
struct BlockSum {
  RIFFLE_INLINE void add(u32 value) {
    const u32 sum = wave_sum(value);
    if (lane_index() == 0) waves[wave_index()] = sum;
  }
  // The same, and returns the sum over the lanes below this one.
  RIFFLE_INLINE u32 scan(u32 value) {
    const u32 through = wave_inclusive_sum(value);
    if (lane_index() == kWave - 1) waves[wave_index()] = through;
    return through - value;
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
  RIFFLE_INLINE u64 scan(u64 value) {
    const u64 top = high.scan(static_cast<u32>(value >> kLowBits));
    return (top << kLowBits) + low.scan(static_cast<u32>(value) & ((1U << kLowBits) - 1));
  }
  RIFFLE_INLINE u64 of_first_waves(u32 count) const {
    const u64 top = high.of_first_waves(count);
    return (top << kLowBits) + low.of_first_waves(count);
  }

  BlockSum low;
  BlockSum high;
};

}  // namespace riffle_gpu
