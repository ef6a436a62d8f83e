// What a plugin's intrinsics header gives the kernels. That header comes first in every program.
//
// Macros: RIFFLE_WAVE, the wave width, is defined before it. It defines RIFFLE_INLINE and
// RIFFLE_LIBM for the operator; RIFFLE_KERNEL(threads, blocks), which declares an extern "C" entry
// point that should fit `blocks` to a multiprocessor; RIFFLE_UNROLL and RIFFLE_NO_UNROLL before
// loops; and RIFFLE_OPAQUE(word), after which the optimiser knows nothing of a 32-bit variable's
// value.
//
// In the namespace riffle_gpu:
//   LaneMask                            an unsigned type with a bit for each lane
//   thread_index() block_index() block_count()
//   shared_memory()                     the block's dynamic shared memory, aligned to 16 bytes
//   barrier() wave_sync()               order the shared memory of the block, and of a wave
//   shared_add(u32*, value) shared_or(u32*, bits) shared_swap_if(u32*, expected, value)
//                                       atomics in shared memory; add and swap give the old value
//   ballot(bool) shuffle(u32, lane) shuffle_up(u32, distance) wave_sum(u32)
//                                       every lane of the wave must take part
//   popcount(u32) popcount(u64) funnel_shift(low, high, bits)
//   load_once(const T*)                 for data that is not read again
//   load_relaxed(const u32*) store_relaxed(u32* or u64*, value) atomic_add(u64*, value)
//   atomic_max(u64*, value) fence()     at device scope
//   prefetch(address, bytes)            a hint from one thread; both are multiples of 16
//   pause()                             in a polling loop
//   await_previous_kernel()             before any access to memory; see Kernel::launch
//
// A header that defines RIFFLE_OWN_STAGING also gives its own forms of the functions it guards.
#pragma once

#include "plugins/gpu/kernels/arguments.h"

namespace riffle_gpu {

constexpr u32 kWave = RIFFLE_WAVE;

RIFFLE_INLINE u32 lane_index() { return thread_index() % kWave; }
RIFFLE_INLINE u32 wave_index() { return thread_index() / kWave; }

RIFFLE_INLINE u32 low_bits(const void* address) {
  return static_cast<u32>(reinterpret_cast<u64>(address));
}

template <class Shared>
RIFFLE_INLINE Shared& shared_as() {
  return *reinterpret_cast<Shared*>(shared_memory());
}

#ifndef RIFFLE_OWN_STAGING
// Shared memory by 32-bit addresses.
RIFFLE_INLINE u32 shared_address(const void* pointer) {
  return static_cast<u32>(static_cast<const char*>(pointer) - static_cast<char*>(shared_memory()));
}
template <class T>
RIFFLE_INLINE T* shared_at(u32 address) {
  return reinterpret_cast<T*>(static_cast<char*>(shared_memory()) + address);
}

RIFFLE_INLINE u32 byte_of(u32 word, u32 index) { return word >> index * 8 & 0xff; }

template <int Step>
RIFFLE_INLINE void advance_if(u32 word, u32 bit, u32& cursor) {
  cursor += (word & bit) != 0 ? Step : 0;
}

// Returns `front` if the bit is set, and otherwise `back`, and moves that cursor on.
template <int FrontStep, int BackStep>
RIFFLE_INLINE u32 advance_either(u32 word, u32 bit, u32& front, u32& back) {
  const u32 cursor = (word & bit) != 0 ? front : back;
  advance_if<FrontStep>(word, bit, front);
  advance_if<BackStep>(~word, bit, back);
  return cursor;
}

// The lanes whose `word` agrees with this lane's in the `Bits` bits from `first` up.
template <u32 Bits>
RIFFLE_INLINE LaneMask matching_lanes(u32 word, u32 first) {
  LaneMask peers = ~LaneMask{0};
  RIFFLE_UNROLL
  for (u32 bit = 0; bit < Bits; ++bit) {
    const bool set = (word >> (first + bit) & 1) != 0;
    peers &= ballot(set) ^ (set ? LaneMask{0} : ~LaneMask{0});
  }
  return peers;
}
#endif

template <class T>
RIFFLE_INLINE T clamp(T value, T low, T high) {
  return value < low ? low : (value > high ? high : value);
}

}  // namespace riffle_gpu
