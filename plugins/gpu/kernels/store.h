// The ways in which a wave or a block writes rows to an output.
#pragma once

#include "plugins/gpu/kernels/words.h"

namespace riffle_gpu {

// A thread's number among the `Threads` that work together: its wave, or else the whole block.
template <u32 Threads>
RIFFLE_INLINE u32 member_index() {
  return Threads == kWave ? lane_index() : thread_index();
}

// Stores `count` vectors whose bytes start `Skip` words and `shift` bits into `from`.
template <u32 Threads, u32 Skip>
RIFFLE_INLINE void store_realigned(Vector<16>* to, const Vector<16>* from, u32 shift, u32 count) {
  // The first threads sit out one turn, so that each wave writes whole 128-byte lines.
  u32 at = member_index<Threads>() - low_bits(to) / 16 % 8;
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
  if (const u32 member = member_index<Threads>(); member < 32) {
    const u32 at = member < 16 ? member : head + vectors * 16 + member - 16;
    if (at < (member < 16 ? head : bytes)) to[at] = staging[start + at];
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

// A thread's walk over the words of a list of items.
template <u32 Threads>
struct WordCursor {
  RIFFLE_INLINE explicit WordCursor(u32 words)
      : item(thread_index() / words), word(thread_index() % words) {}

  RIFFLE_INLINE void advance(u32 words) {
    word += Threads % words;
    item += Threads / words + (word >= words ? 1 : 0);
    if (word >= words) word -= words;
  }

  u32 item;
  u32 word;
};

// For each `item` below `count`, copies row source(item) of `from` to row destination(item) of
// `to`, unless either is negative. A row is `words` Pieces. Several loads fly before the first
// store.
template <u32 Threads, class Piece, class Source, class Destination>
RIFFLE_INLINE void copy_rows(Piece* to, const Piece* from, u32 count, u32 words,
                             const Source& source, const Destination& destination) {
  constexpr u32 kInFlight = sizeof(Piece) <= 4 ? 8 : 32 / sizeof(Piece);
  WordCursor<Threads> loading(words);
  RIFFLE_NO_UNROLL
  while (loading.item < count) {
    WordCursor<Threads> storing = loading;
    Piece loaded[kInFlight];
    bool wanted[kInFlight];
    RIFFLE_UNROLL
    for (u32 step = 0; step < kInFlight; ++step, loading.advance(words)) {
      const i64 row = loading.item < count ? source(loading.item) : i64{-1};
      wanted[step] = row >= 0;
      if (wanted[step]) loaded[step] = by_value(from[row * words + loading.word]);
    }
    RIFFLE_UNROLL
    for (u32 step = 0; step < kInFlight; ++step, storing.advance(words)) {
      const i64 row = wanted[step] ? destination(storing.item) : i64{-1};
      if (row >= 0) to[row * words + storing.word] = loaded[step];
    }
  }
}

// Calls `body` with a null pointer to the Word of `bytes`, if that size is in the mask `Sizes`.
template <u32 Sizes, u32 Bytes = 1, class Body>
RIFFLE_INLINE void with_word(u32 bytes, const Body& body) {
  if constexpr ((Sizes & Bytes) != 0) {
    if (bytes == Bytes) body(static_cast<Word<Bytes>*>(nullptr));
  }
  if constexpr (Bytes < 16) with_word<Sizes, Bytes * 2>(bytes, body);
}

// copy_rows for a payload column, with `source` counted from the input's row `origin`.
template <class Policy, u32 Sizes, class Source, class Destination>
RIFFLE_INLINE void copy_column(const Column& column, char* to, i64 origin, u32 count,
                               const Source& source, const Destination& destination) {
  with_word<Sizes>(column.word_bytes, [&](auto* type) {
    using Pointer = decltype(type);
    const u32 words = Policy::kRecordWords != 0 ? column.words : 1;
    const auto* from = reinterpret_cast<Pointer>(const_cast<char*>(column.input)) + origin * words;
    copy_rows<Policy::kThreads>(reinterpret_cast<Pointer>(to), from, count, words, source,
                                destination);
  });
}

}  // namespace riffle_gpu
