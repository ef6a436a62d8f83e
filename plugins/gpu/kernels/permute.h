// The kernel that moves rows by their numbers, which the operator reads.
#pragma once

#include "plugins/gpu/kernels/endings.h"
#include "plugins/gpu/kernels/store.h"
#include "plugins/gpu/kernels/tile.h"

namespace riffle_gpu {

template <class Policy, bool Gathers>
RIFFLE_INLINE void permute(const Arguments<Policy>& arguments) {
  using Keys = typename Policy::Keys;
  constexpr u32 kWords = Policy::kScalarWords | Policy::kRecordWords;
  const PermuteJob& job = arguments.job;
  await_previous_kernel();

  bool noted = false;
  for (u32 tile = block_index(); tile < job.tiles; tile += block_count()) {
    const i64 first = i64{tile} * job.tile_rows;
    const auto count = static_cast<u32>(clamp<i64>(job.rows - first, 0, job.tile_rows));
    const auto in_order = [&](u32 item) { return first + item; };
    const auto named = [&](u32 item) {
      const i64 row = Keys::result_in_row(arguments, first + item);
      return row < job.table_rows ? row : -1;
    };
    RIFFLE_NO_UNROLL
    for (u32 at = 0; at < job.payload_count; ++at) {
      const Column& column = arguments.payload[at];
      if constexpr (Gathers) {
        copy_column<Policy, kWords>(column, column.selected, 0, count, named, in_order);
      } else {
        copy_column<Policy, kWords>(column, column.selected, 0, count, in_order, named);
      }
    }
    for (u32 item = thread_index(); item < count; item += Policy::kThreads) {
      if (named(item) >= 0 || noted) continue;
      note_bad_row(job, first + item);
      noted = true;
    }
  }
  if (last_block(job, shared_as<u32>()) && thread_index() == 0) {
    raise_bad_row<Keys>(arguments, kBadRow, job.table_rows);
  }
}

}  // namespace riffle_gpu
