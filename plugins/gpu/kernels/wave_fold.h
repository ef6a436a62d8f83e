// Values of any trivially copyable type, moved and combined across a wave. Every lane takes part.
#pragma once

#include "plugins/gpu/kernels/words.h"

namespace riffle_gpu {

// The value with move(word) in place of each of its 32-bit words.
template <class T, class Move>
RIFFLE_INLINE T with_words_moved(const T& value, const Move& move) {
  constexpr u32 kWords = (sizeof(T) + 3) / 4;
  u32 words[kWords] = {};
  RIFFLE_LIBM(memcpy)(words, &value, sizeof(T));
  RIFFLE_UNROLL
  for (u32 at = 0; at < kWords; ++at) words[at] = move(words[at]);
  T moved;
  RIFFLE_LIBM(memcpy)(static_cast<void*>(&moved), words, sizeof(T));
  return moved;
}

template <class T>
RIFFLE_INLINE T shuffle_value(const T& value, u32 lane) {
  return with_words_moved(value, [&](u32 word) { return shuffle(word, lane); });
}

// The first `distance` lanes keep their own.
template <class T>
RIFFLE_INLINE T shuffle_value_up(const T& value, u32 distance) {
  return with_words_moved(value, [&](u32 word) { return shuffle_up(word, distance); });
}

// In both, each run of `Width` lanes, a power of two, works apart from the others. They call
// combine(earlier, later) in a fixed tree, so it need not commute.
//
// The values up to and including this lane's.
template <u32 Width = kWave, class T, class Combine>
RIFFLE_INLINE T wave_scan(T value, const Combine& combine) {
  RIFFLE_UNROLL
  for (u32 distance = 1; distance < Width; distance *= 2) {
    const T earlier = shuffle_value_up(value, distance);
    if (lane_index() % Width >= distance) value = combine(earlier, value);
  }
  return value;
}

// All the values, in every lane.
template <u32 Width = kWave, class T, class Combine>
RIFFLE_INLINE T wave_fold(const T& value, const Combine& combine) {
  return shuffle_value(wave_scan<Width>(value, combine), lane_index() | (Width - 1));
}

}  // namespace riffle_gpu
