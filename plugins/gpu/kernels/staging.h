// A tile, partitioned in shared memory, and its way from there to the outputs.
//
// The lead column is staged by value. For the payload columns the rows' places are staged, and the
// items are gathered straight from the input, so their number and widths cost no shared memory.
#pragma once

#include "plugins/gpu/kernels/rank.h"
#include "plugins/gpu/kernels/store.h"

namespace riffle_gpu {

// The counts that decide where a tile's rows go.
struct Placement {
  u32 selected;  // In this tile,
  i64 before;    // in the tiles before it,
  i64 total;     // and in all. Only Rest::after needs the last.
};

template <class Policy>
class alignas(16) Staging {
 public:
  using Lead = HeldColumn<Policy, typename Policy::Lead>;

  // The selected rows go to the front, in order, and the rest after them. The places outside the
  // data count among the rest, and are passed over by `store`.
  RIFFLE_INLINE void fill(Lead& lead, const RowMask<Policy>& selected,
                          const WaveRanks<Policy>& ranks, u32 before_wave, u32 in_tile) {
    u32 before_round = before_wave;
    RIFFLE_UNROLL
    for (u32 round = 0; round < Policy::kRounds; ++round) {
      const u32 start = Tile<Policy>::group_start(round);
      const u32 front = before_round + ranks.below(round);
      const u32 rest_before = start - front;
      const u32 back = kReversed ? kRows - 1 - rest_before : in_tile + rest_before;
      before_round += ranks.total(round);
      if constexpr (Policy::kHasLead) {
        auto& group = lead.groups[round];
        group.keep_packed();
        deal(items_, front, back, selected, round, [&](u32 index) { return group.low(index); });
      }
      if constexpr (kHasPlaces) {
        deal(places_, front, back, selected, round, [&](u32 index) { return start + index; });
      }
    }
  }

  RIFFLE_INLINE void store(const Arguments<Policy>& arguments, const Tile<Policy>& tile,
                           const Placement& placement) const {
    const Job& job = arguments.job;
    // Whole columns are not worth fetching for a sparse selection.
    const bool dense = Policy::kRest != Rest::dropped || placement.selected > kRows / 8;
    if (kPayloadWords != 0 && dense) prefetch_payload<Policy>(arguments, tile, 0);
    if constexpr (Policy::kHasLead) {
      for_each_run(job, tile, placement, [&](const Run& run) {
        store_staged<Policy::kThreads>(run.output(job.lead, sizeof(Item)),
                                       reinterpret_cast<const char*>(items_),
                                       run.start * sizeof(Item), run.rows * sizeof(Item));
      });
    }
    if constexpr (Policy::kIndices) {
      for_each_run(job, tile, placement, [&](const Run& run) {
        auto* indices = reinterpret_cast<i64*>(run.output(job.lead, sizeof(i64)));
        for (u32 at = thread_index(); at < run.rows; at += Policy::kThreads) {
          indices[at] = tile.origin + places_[at];
        }
      });
    } else if constexpr (kHasPlaces) {
      RIFFLE_NO_UNROLL
      for (u32 column = 0; column < job.payload_count; ++column) {
        if (dense) prefetch_payload<Policy>(arguments, tile, column + 1);
        for_each_run(job, tile, placement,
                     [&](const Run& run) { gather(arguments.payload[column], tile, run); });
      }
    }
  }

 private:
  using Item = Word<sizeof(typename Policy::Lead)>;
  static constexpr u32 kRows = Tile<Policy>::kRows;
  static constexpr u32 kPayloadWords = Policy::kScalarWords | Policy::kRecordWords;
  static constexpr bool kHasPlaces = Policy::kIndices || kPayloadWords != 0;

  static constexpr bool kReversed = Policy::kRest == Rest::reversed;

  // Deals a group's values to two piles, which start at `array[front]` and `array[back]`.
  template <class T, class Values>
  static RIFFLE_INLINE void deal(T* array, u32 front, u32 back, const RowMask<Policy>& selected,
                                 u32 round, const Values& value) {
    constexpr int kStep = sizeof(T);
    u32 front_address = shared_address(array) + front * kStep;
    u32 back_address = shared_address(array) + back * kStep;
    RIFFLE_UNROLL
    for (u32 index = 0; index < Policy::kGroup; ++index) {
      const u32 word = selected.word(round);
      const u32 bit = selected.bit(round, index);
      if constexpr (Policy::kRest == Rest::dropped) {
        if ((word & bit) != 0) *shared_at<T>(front_address) = static_cast<T>(value(index));
        advance_if<kStep>(word, bit, front_address);
      } else {
        const u32 to = advance_either<kStep, kReversed ? -kStep : kStep>(word, bit, front_address,
                                                                         back_address);
        *shared_at<T>(to) = static_cast<T>(value(index));
      }
    }
  }

  // The selected rows of a tile, or the rest.
  struct Run {
    RIFFLE_INLINE char* output(const Column& column, u64 item_bytes) const {
      return (rejected ? column.rejected : column.selected) + destination * item_bytes;
    }

    bool rejected;
    u32 start;  // In the staging.
    u32 rows;
    i64 destination;
  };

  static RIFFLE_INLINE Run rest_of(const Job& job, const Tile<Policy>& tile,
                                   const Placement& placement) {
    const u32 rows = tile.end - tile.begin - placement.selected;
    const i64 before = tile.origin + tile.begin - placement.before;
    if constexpr (kReversed) {
      return {true, kRows - tile.begin - rows, rows, job.rows - before - rows};
    } else {
      const i64 first = Policy::kRest == Rest::after ? placement.total : 0;
      return {true, placement.selected + tile.begin, rows, first + before};
    }
  }

  template <class Body>
  static RIFFLE_INLINE void for_each_run(const Job& job, const Tile<Policy>& tile,
                                         const Placement& placement, const Body& body) {
    RIFFLE_NO_UNROLL
    for (u32 part = 0; part < (Policy::kRest == Rest::dropped ? 1 : 2); ++part) {
      Run run = part == 0 ? Run{false, 0, placement.selected, placement.before}
                          : rest_of(job, tile, placement);
      if constexpr (Policy::kRest == Rest::dropped || Policy::kRest == Rest::apart) {
        const i64 capacity = part == 0 ? job.selected_capacity : job.rejected_capacity;
        run.rows = static_cast<u32>(clamp<i64>(capacity - run.destination, 0, run.rows));
      }
      body(run);
    }
  }

  RIFFLE_INLINE void gather(const Column& column, const Tile<Policy>& tile, const Run& run) const {
    copy_column<Policy, kPayloadWords>(
        column, run.output(column, u64{column.words} * column.word_bytes), tile.origin, run.rows,
        [&](u32 item) { return i64{places_[run.start + item]}; },
        [](u32 item) { return i64{item}; });
  }

  Item items_[(Policy::kHasLead ? kRows : 0) + 16 / sizeof(Item)];
  u16 places_[kHasPlaces ? kRows : 8];
};

}  // namespace riffle_gpu
