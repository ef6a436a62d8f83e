// A tile of rows: which thread has which, and how they are loaded.
//
// A wave takes a contiguous part of the tile in rounds. In each round a lane takes a group of
// neighbouring rows, so that loads are wide and coalesced.
#pragma once

#include "plugins/gpu/kernels/words.h"

namespace riffle_gpu {

// `Policy` is the struct of constants that plugins/gpu/table.cpp writes.
template <class Policy>
struct Tile {
  static constexpr u32 kGroup = Policy::kGroup;
  static constexpr u32 kRounds = Policy::kRounds;
  static constexpr u32 kRows = Policy::kThreads * kGroup * kRounds;

  RIFFLE_INLINE Tile(const Job& job, u32 number)
      : origin(static_cast<i64>(number) * kRows - job.skew),
        begin(number == 0 ? job.skew : 0),
        end(job.rows - origin < kRows ? static_cast<u32>(job.rows - origin) : kRows) {}

  // The place in the tile of this thread's group.
  static RIFFLE_INLINE u32 group_start(u32 round) {
    return ((wave_index() * kRounds + round) * kWave + lane_index()) * kGroup;
  }

  RIFFLE_INLINE bool whole() const { return end - begin == kRows; }

  // Places outside the data borrow the nearest real row, so the operator never sees padding.
  RIFFLE_INLINE u32 nearest(u32 place) const { return clamp(place, begin, end - 1); }

  // One thread asks the cache for this tile's part of a column.
  RIFFLE_INLINE void prefetch_from(const void* column, u32 item_bytes) const {
    constexpr u32 kMostBytes = 256 << 10;
    if (!whole() || item_bytes > kMostBytes / kRows) return;
    const char* const first = static_cast<const char*>(column) + origin * item_bytes;
    const u32 skipped = (0 - low_bits(first)) % 16;
    prefetch(first + skipped, (kRows * item_bytes - skipped) / 16 * 16);
  }
  RIFFLE_INLINE void prefetch_from(const Column& column) const {
    if (column.input != nullptr) prefetch_from(column.input, column.words * column.word_bytes);
  }

  i64 origin;  // The row at place 0.
  u32 begin;   // The places that hold real rows.
  u32 end;
};

// A thread's rows of one column, held in registers.
template <class Policy, class T>
struct HeldColumn {
  // Loads the rounds for which `wanted` holds, and perhaps the others.
  template <class Wanted>
  RIFFLE_INLINE void load(const void* column, const Tile<Policy>& tile, bool aligned,
                          const Wanted& wanted) {
    if (aligned && tile.whole()) return load_vectors(column, tile, wanted);
    const T* items = static_cast<const T*>(column) + tile.origin;
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      RIFFLE_UNROLL
      for (u32 index = 0; index < Policy::kGroup; ++index) {
        groups[round].set(index, items[tile.nearest(Tile<Policy>::group_start(round) + index)]);
      }
    }
  }

  // The same for a tile that is whole and aligned.
  template <class Wanted>
  RIFFLE_INLINE void load_vectors(const void* column, const Tile<Policy>& tile,
                                  const Wanted& wanted) {
    const T* items = static_cast<const T*>(column) + tile.origin + Tile<Policy>::group_start(0);
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      if (!wanted(round)) continue;
      groups[round].template load<Policy::kLoadOnce>(items + round * kWave * Policy::kGroup);
    }
  }

  Group<T, Policy::kGroup> groups[Policy::kRounds];
};

// One of the operator's keys. A held key is loaded ahead; any other is read where it lies.
template <class Policy, int Index, class T, bool Held>
struct Key {
  RIFFLE_INLINE void load(const void* const*, const Job&, const Tile<Policy>&) {}
  RIFFLE_INLINE void load_vectors(const void* const*, const Tile<Policy>&) {}
  RIFFLE_INLINE const T& get(const void* const* keys, const Tile<Policy>& tile, u32 round,
                             u32 index) const {
    const u32 place = tile.nearest(Tile<Policy>::group_start(round) + index);
    return in_row(keys, tile.origin + place);
  }
  static RIFFLE_INLINE void prefetch_key(const void* const* keys, const Tile<Policy>& tile) {
    tile.prefetch_from(keys[Index], sizeof(T));
  }
  static RIFFLE_INLINE const T& in_row(const void* const* keys, i64 row) {
    return static_cast<const T*>(keys[Index])[row];
  }
};

template <class Policy, int Index, class T>
struct Key<Policy, Index, T, true> : Key<Policy, Index, T, false> {
  RIFFLE_INLINE void load(const void* const* keys, const Job& job, const Tile<Policy>& tile) {
    constexpr int kBit = Index == Policy::kLeadKey ? kMostHeldKeys : Index;
    held.load(keys[Index], tile, (job.aligned >> kBit & 1) != 0, [](u32) { return true; });
  }
  RIFFLE_INLINE void load_vectors(const void* const* keys, const Tile<Policy>& tile) {
    held.load_vectors(keys[Index], tile, [](u32) { return true; });
  }
  RIFFLE_INLINE T get(const void* const*, const Tile<Policy>&, u32 round, u32 index) const {
    return bit_cast<T>(held.groups[round].get(index));
  }

  HeldColumn<Policy, T> held;
};

// The kernels' one parameter. plugins/gpu/table.h lays it out.
template <class Task, class Parameters, u32 KeySlots, u32 PayloadSlots>
struct ArgumentList {
  Task job;
  alignas(8) Parameters parameters;
  const void* keys[KeySlots];
  Column payload[PayloadSlots];
};

template <class Policy>
using Arguments = ArgumentList<typename Policy::Task, typename Policy::Parameters,
                               Policy::kKeySlots, Policy::kPayloadSlots>;

// Every thread calls this, a step before the block moves that payload column.
template <class Policy>
RIFFLE_INLINE void prefetch_payload(const Arguments<Policy>& arguments, const Tile<Policy>& tile,
                                    u32 column) {
  const Job& job = arguments.job;
  if (job.prefetch_tiles != 0 && column < job.payload_count && thread_index() == 0) {
    tile.prefetch_from(arguments.payload[column]);
  }
}

// All the keys of a thread's rows, and the operator over them.
template <class Policy, class... Keys>
struct KeySet : Keys... {
  RIFFLE_INLINE void load([[maybe_unused]] const Arguments<Policy>& arguments,
                          [[maybe_unused]] const Tile<Policy>& tile) {
    (Keys::load(arguments.keys, arguments.job, tile), ...);
  }

  // The same for a whole tile, where every held key is aligned.
  RIFFLE_INLINE void load_vectors([[maybe_unused]] const Arguments<Policy>& arguments,
                                  [[maybe_unused]] const Tile<Policy>& tile) {
    (Keys::load_vectors(arguments.keys, tile), ...);
  }

  static RIFFLE_INLINE void prefetch_keys([[maybe_unused]] const Arguments<Policy>& arguments,
                                          [[maybe_unused]] const Tile<Policy>& tile) {
    (Keys::prefetch_key(arguments.keys, tile), ...);
  }

  RIFFLE_INLINE auto result(const Arguments<Policy>& arguments,
                            [[maybe_unused]] const Tile<Policy>& tile, [[maybe_unused]] u32 round,
                            [[maybe_unused]] u32 index) const {
    return evaluate(arguments.parameters, Keys::get(arguments.keys, tile, round, index)...);
  }

  // The same for any row, straight from memory.
  static RIFFLE_INLINE auto result_in_row(const Arguments<Policy>& arguments,
                                          [[maybe_unused]] i64 row) {
    return evaluate(arguments.parameters, Keys::in_row(arguments.keys, row)...);
  }

  RIFFLE_INLINE auto& lead() { return held<Policy::kLeadKey>(*this); }

 private:
  template <int Index, class T>
  static RIFFLE_INLINE HeldColumn<Policy, T>& held(Key<Policy, Index, T, true>& key) {
    return key.held;
  }
};

}  // namespace riffle_gpu
