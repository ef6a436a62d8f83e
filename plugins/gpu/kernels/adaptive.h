// A stable partition of one column that reads it only once where most rows are selected.
//
// Counting first moves three times the column's bytes. A sweep that leaves the rest reversed, and a
// kernel that turns them round, move twice its bytes and twice the rest's. A sample of the rows
// picks the cheaper way, on the device, and both give the same result.
#pragma once

#include "plugins/gpu/kernels/two_way.h"

namespace riffle_gpu {

// Every block looks at the same rows, one from each stretch of the input, and so decides alike.
template <class Policy>
RIFFLE_INLINE bool mostly_selected(const Arguments<Policy>& arguments) {
  const auto rows = static_cast<u64>(arguments.job.rows);
  const u64 first = rows * thread_index() / Policy::kThreads;
  const u32 scattered = thread_index() * 0x9e3779b9U;
  const auto row = static_cast<i64>(first + (rows / Policy::kThreads * (scattered >> 16) >> 16));
  auto& sum = shared_as<BlockSum>();
  sum.add(Policy::Keys::result_in_row(arguments, row) ? 1 : 0);
  barrier();
  const u32 selected = sum.of_first_waves(Policy::kThreads / kWave);
  barrier();
  return selected > Policy::kThreads * 5 / 8;
}

template <class Policy>
RIFFLE_INLINE void reverse_rest(const Job& job) {
  constexpr i64 kInFlight = 4;
  using Item = typename Policy::Lead;
  Item* const front = reinterpret_cast<Item*>(job.lead.selected) + job.sizes[1];
  Item* const back = reinterpret_cast<Item*>(job.lead.selected) + job.rows - 1;
  const i64 pairs = (job.rows - job.sizes[1]) / 2;
  const i64 stride = i64{block_count()} * Policy::kThreads;
  RIFFLE_NO_UNROLL
  for (i64 first = i64{block_index()} * Policy::kThreads + thread_index(); first < pairs;
       first += kInFlight * stride) {
    Group<Item, 2> loaded[kInFlight] = {};
    RIFFLE_UNROLL
    for (i64 step = 0, at = first; step < kInFlight; ++step, at += stride) {
      if (at >= pairs) continue;
      loaded[step].set(0, front[at]);
      loaded[step].set(1, back[-at]);
    }
    RIFFLE_UNROLL
    for (i64 step = 0, at = first; step < kInFlight; ++step, at += stride) {
      if (at >= pairs) continue;
      front[at] = bit_cast<Item>(loaded[step].low(1));
      back[-at] = bit_cast<Item>(loaded[step].low(0));
    }
  }
}

// The three launches. Of the first two, one has nothing to do.
template <class Policy>
RIFFLE_INLINE void adaptive_count(const Arguments<Policy>& arguments) {
  await_previous_kernel();
  const bool one_pass = mostly_selected<Policy>(arguments);
  if (block_index() == 0 && thread_index() == 0) {
    arguments.job.control->mostly_selected = one_pass ? 1 : 0;
  }
  if (!one_pass) count_tiles<Policy, true>(arguments);
}

template <class Reversed>
RIFFLE_INLINE void adaptive_sweep(const Arguments<Reversed>& arguments) {
  await_previous_kernel();
  if (arguments.job.control->mostly_selected != 0) sweep<Reversed, false>(arguments);
}

template <class Policy>
RIFFLE_INLINE void adaptive_finish(const Arguments<Policy>& arguments) {
  await_previous_kernel();
  if (arguments.job.control->mostly_selected != 0) {
    reverse_rest<Policy>(arguments.job);
  } else {
    sweep<Policy, true>(arguments);
  }
}

}  // namespace riffle_gpu
