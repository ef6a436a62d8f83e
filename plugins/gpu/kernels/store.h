// A block writes one run of rows to consecutive places of an output.
#pragma once

#include "plugins/gpu/kernels/words.h"

namespace riffle_gpu {

RIFFLE_INLINE u32 low_bits(const void* address) {
  return static_cast<u32>(reinterpret_cast<u64>(address));
}

// Stores `count` vectors whose bytes start `Skip` words and `shift` bits into `from`.
template <u32 Threads, u32 Skip>
RIFFLE_INLINE void store_realigned(Vector<16>* to, const Vector<16>* from, u32 shift, u32 count) {
  // The first threads sit out one turn, so that each wave writes whole 128-byte lines.
  u32 at = thread_index() - low_bits(to) / 16 % 8;
  if (at >= Threads) at += Threads;
  RIFFLE_NO_UNROLL
  for (; at < count; at += Threads) {
    const Vector<16> pair[2] = {from[at], from[at + 1]};
    Vector<16> joined;
    RIFFLE_UNROLL
    for (u32 part = Skip; part < Skip + 4; ++part) {
      joined.parts[part - Skip] = funnel_shift(pair[part / 4].parts[part % 4],
                                               pair[(part + 1) / 4].parts[(part + 1) % 4], shift);
    }
    to[at] = joined;
  }
}

// Copies staged bytes as 16-byte vectors, whatever the alignment of either side. `staging` is
// aligned, and readable for a vector past its end.
template <u32 Threads>
RIFFLE_INLINE void store_staged(char* to, const char* staging, u32 start, u32 bytes) {
  const u32 head = clamp((0 - low_bits(to)) % 16, 0U, bytes);
  const u32 vectors = (bytes - head) / 16;
  if (thread_index() < 32) {
    const u32 at = thread_index() < 16 ? thread_index() : head + vectors * 16 + thread_index() - 16;
    if (at < (thread_index() < 16 ? head : bytes)) to[at] = staging[start + at];
  }
  start += head;
  auto* body = reinterpret_cast<Vector<16>*>(to + head);
  const auto* from = reinterpret_cast<const Vector<16>*>(staging) + start / 16;
  const u32 shift = start % 4 * 8;
  switch (start / 4 % 4) {
    case 0:
      return store_realigned<Threads, 0>(body, from, shift, vectors);
    case 1:
      return store_realigned<Threads, 1>(body, from, shift, vectors);
    case 2:
      return store_realigned<Threads, 2>(body, from, shift, vectors);
    default:
      return store_realigned<Threads, 3>(body, from, shift, vectors);
  }
}

// Clang copies a struct from memory to memory, and then keeps an array of them out of registers.
template <class T>
RIFFLE_INLINE T by_value(const T& value) {
  return value;
}

// Copies the items at `places[0..count)` of `tile`, which is in device memory. An item is `words`
// words of `Bytes`. Several loads are in flight before the first store.
template <u32 Threads, u32 Bytes>
RIFFLE_INLINE void store_gathered(char* to, const char* tile, const u16* places, u32 count,
                                  u32 words) {
  constexpr u32 kInFlight = Bytes <= 4 ? 8 : 32 / Bytes;
  const auto* from = reinterpret_cast<const Word<Bytes>*>(tile);
  auto* out = reinterpret_cast<Word<Bytes>*>(to) + thread_index();
  u32 item = thread_index() / words;
  u32 word = thread_index() % words;
  RIFFLE_NO_UNROLL
  while (item < count) {
    Word<Bytes> loaded[kInFlight];
    bool wanted[kInFlight];
    RIFFLE_UNROLL
    for (u32 step = 0; step < kInFlight; ++step) {
      wanted[step] = item < count;
      if (wanted[step]) loaded[step] = by_value(from[u64{places[item]} * words + word]);
      word += Threads % words;
      item += Threads / words + (word >= words ? 1 : 0);
      if (word >= words) word -= words;
    }
    RIFFLE_UNROLL
    for (u32 step = 0; step < kInFlight; ++step) {
      if (wanted[step]) out[step * Threads] = loaded[step];
    }
    out += u64{kInFlight} * Threads;
  }
}

}  // namespace riffle_gpu
