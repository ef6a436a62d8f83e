// The kernel of reduce and dot.
#pragma once

#include "plugins/gpu/kernels/fold.h"

namespace riffle_gpu {

// Puts the total of the block's tiles in `result`. They are neighbours, which keeps the order.
template <class Policy>
RIFFLE_INLINE void fold_span(const Arguments<Policy>& arguments, FoldExchange<Policy>& exchange,
                             BlockFold<Policy>& result) {
  const Job& job = arguments.job;
  const u32 each = job.tiles / block_count();
  const u32 longer = job.tiles % block_count();
  const u32 first = block_index() * each + clamp(block_index(), 0U, longer);
  const u32 count = each + (block_index() < longer ? 1 : 0);

  Running running;
  RIFFLE_NO_UNROLL
  for (u32 done = 0; done < count; ++done) {
    const Tile<Policy> tile(job, first + done);
    TileTerms<Policy> terms;
    terms.load(arguments, tile);
    const Accumulator share = TileTerms<Policy>::Monoid::widen(terms.share(arguments, tile));
    if constexpr (riffle_op::kCommutes) {
      running.add(share, done);
    } else {
      exchange.own[done % 2].put(share);
      barrier();
      if (wave_index() == 0) running.add(exchange.own[done % 2].get().all, done);
    }
  }
  result.put(riffle_op::kCommutes ? FullMonoid::fold(running.total()) : running.total());
}

// Each block publishes its span's total. The one that drew the last ticket knows that all have
// started, so it can wait for their totals.
template <class Policy>
RIFFLE_INLINE void reduce(const Arguments<Policy>& arguments) {
  const Job& job = arguments.job;
  auto& exchange = shared_as<FoldExchange<Policy>>();
  const bool alone = block_count() == 1;
  await_previous_kernel();

  Ticket drawn{};
  if (!alone && thread_index() == 0) drawn = draw_ticket(job);
  fold_span<Policy>(arguments, exchange, exchange.earlier[0]);
  if (thread_index() == 0) {
    exchange.tickets[0] = drawn;
    if (!alone) settle(job, drawn, block_count());
  }
  barrier();

  const TileTotals totals(job, exchange.tickets[0].generation);
  Accumulator total = exchange.earlier[0].get().all;
  if (!alone && thread_index() == 0) totals.publish(block_index(), total);
  if (exchange.tickets[0].number == block_count() - 1) {
    if (!alone) {
      wave_sync();  // No lane may wait for this block's total before thread 0 has published it.
      LookBack<Policy> blocks;
      blocks.reach(block_count(), totals, exchange.earlier[1], exchange.spare);
      barrier();
      total = blocks.total(exchange.earlier[1]);
    }
    auto* const result = reinterpret_cast<riffle_op::Output*>(job.lead.selected);
    if (thread_index() == 0) *result = riffle_op::finish(total);
  }
  if (!alone) totals.leave(job, Policy::kThreads, exchange.flag);
}

}  // namespace riffle_gpu
