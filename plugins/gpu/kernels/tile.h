// A tile of rows: which thread has which, and how they are loaded and classified.
//
// A wave takes a contiguous part of the tile in rounds. In each round a lane takes a group of
// neighbouring rows, so that loads are wide and coalesced.
#pragma once

#include "plugins/gpu/kernels/words.h"

namespace riffle_gpu {

// `Policy` is the struct of constants that plugins/gpu/two_way_layout.cpp writes.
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

  i64 origin;  // The row at place 0.
  u32 begin;   // The places that hold real rows.
  u32 end;
};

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

// A thread's rows of one column, held in registers.
template <class Policy, class T>
struct HeldColumn {
  // Loads the rounds for which `wanted` holds, and perhaps the others.
  template <class Wanted>
  RIFFLE_INLINE void load(const void* column, const Tile<Policy>& tile, bool aligned,
                          const Wanted& wanted) {
    const T* items = static_cast<const T*>(column) + tile.origin;
    if (aligned && tile.whole()) {
      items += Tile<Policy>::group_start(0);
      RIFFLE_UNROLL
      for (u32 round = 0; round < Policy::kRounds; ++round) {
        if (!wanted(round)) continue;
        groups[round].template load<Policy::kLoadOnce>(items + round * kWave * Policy::kGroup);
      }
      return;
    }
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      RIFFLE_UNROLL
      for (u32 index = 0; index < Policy::kGroup; ++index) {
        groups[round].set(index, items[tile.nearest(Tile<Policy>::group_start(round) + index)]);
      }
    }
  }

  Group<T, Policy::kGroup> groups[Policy::kRounds];
};

// One of the operator's keys. A held key is loaded ahead; any other is read where it lies.
template <class Policy, int Index, class T, bool Held>
struct Key {
  using Type = T;

  RIFFLE_INLINE void load(const void* const*, const Job&, const Tile<Policy>&) {}
  RIFFLE_INLINE const T& get(const void* const* keys, const Tile<Policy>& tile, u32 round,
                             u32 index) const {
    const u32 place = tile.nearest(Tile<Policy>::group_start(round) + index);
    return in_row(keys, tile.origin + place);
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
  RIFFLE_INLINE T get(const void* const*, const Tile<Policy>&, u32 round, u32 index) const {
    return bit_cast<T>(held.groups[round].get(index));
  }

  HeldColumn<Policy, T> held;
};

// The kernels' one parameter. plugins/gpu/two_way_plan.cpp lays it out.
template <class Policy>
struct Arguments {
  Job job;
  alignas(8) typename Policy::Parameters parameters;
  const void* keys[Policy::kKeySlots];
  Column payload[Policy::kPayloadSlots];
};

// All the keys of a thread's rows, and the operator over them.
template <class Policy, class... Keys>
struct Classifier : Keys... {
  RIFFLE_INLINE void load([[maybe_unused]] const Arguments<Policy>& arguments,
                          [[maybe_unused]] const Tile<Policy>& tile) {
    (Keys::load(arguments.keys, arguments.job, tile), ...);
  }

  RIFFLE_INLINE RowMask<Policy> classify(const Arguments<Policy>& arguments,
                                         const Tile<Policy>& tile) const {
    RowMask<Policy> selected;
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      RIFFLE_UNROLL
      for (u32 index = 0; index < Policy::kGroup; ++index) {
        selected.set(
            round, index,
            evaluate(arguments.parameters, Keys::get(arguments.keys, tile, round, index)...));
      }
    }
    if (!tile.whole()) selected.clear_outside(tile);
    selected.keep_packed();
    return selected;
  }

  // The same count as a block would find, by one thread alone.
  static RIFFLE_INLINE u32 count_alone(const Arguments<Policy>& arguments,
                                       const Tile<Policy>& tile) {
    u32 count = 0;
    RIFFLE_NO_UNROLL
    for (i64 row = tile.origin + tile.begin; row < tile.origin + tile.end; ++row) {
      count += evaluate(arguments.parameters, Keys::in_row(arguments.keys, row)...) ? 1 : 0;
    }
    return count;
  }

  template <int Index, class T>
  static RIFFLE_INLINE HeldColumn<Policy, T>& held_key(Key<Policy, Index, T, true>& key) {
    return key.held;
  }
};

}  // namespace riffle_gpu
