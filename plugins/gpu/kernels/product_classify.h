// The first phase of a masked product: find each mask entry's row, and the method that suits it.
#pragma once

#include "plugins/gpu/kernels/product_rows.h"

namespace riffle_gpu {

template <class Policy>
RIFFLE_INLINE bool masked_in(const ProductJob& job, typename Policy::Place entry) {
  using Value = typename Policy::MaskValue;
  return Policy::kMaskBits == 0 ||
         (static_cast<const Value*>(job.mask_values)[entry] & Policy::kMaskBits) != 0;
}

// Whether much of a row would lie outside its bitmap's window: half of it does, or it is spread
// evenly over more.
template <class Policy, class Place>
RIFFLE_INLINE bool scattered(const Indices<Place>& indices, Row<Place> row) {
  const Place to_median = indices[row.first + row.size() / 2] - indices[row.first];
  const Place to_last = indices[row.end - 1] - indices[row.first];
  return to_median >= Policy::kWindowBits ||
         (to_last >= Policy::kWindowBits && to_median >= to_last / 4);
}

// A wave takes a stretch of entries, so it need search only the rows that the stretch spans.
template <class Policy>
RIFFLE_INLINE void classify_entries(const Arguments<Policy>& arguments) {
  using Place = typename Policy::Place;
  using Matrices = Operands<Policy>;
  const Matrices operands{arguments};
  const ProductJob& job = arguments.job;
  const auto entries = static_cast<Place>(job.mask.entries);
  const auto rows = static_cast<Place>(job.mask.rows);
  const Place first =
      (Place{block_index()} * (Policy::kThreads / kWave) + wave_index()) * kWave * kClassifyRounds;
  await_previous_kernel();
  if (first >= entries) return;

  Place entry[kClassifyRounds];
  Place column[kClassifyRounds];
  Place row[kClassifyRounds];
  RIFFLE_UNROLL
  for (u32 round = 0; round < kClassifyRounds; ++round) {
    entry[round] = clamp(first + round * kWave + lane_index(), first, entries - 1);
    column[round] = Matrices::of_mask(job.mask.indices)[entry[round]];
  }

  // The row that holds an entry is the one before the first offset above it.
  const Indices<Place> offsets = Matrices::of_mask(job.mask.offsets);
  const Place last = clamp(first + kWave * kClassifyRounds - 1, first, entries - 1);
  const Place low = offsets.wave_lower_bound(1, rows, first + 1);
  const Place near = clamp(low + kWave - 1, low, rows);
  Place high = offsets.wave_lower_bound(low, near, last + 1);
  if (high == near) high = offsets.wave_lower_bound(near, rows, last + 1);
  RIFFLE_UNROLL
  for (Place& found : row) found = low - 1;
  for (Place span = high - low + 1; span > 1; span -= span / 2) {
    RIFFLE_UNROLL
    for (u32 round = 0; round < kClassifyRounds; ++round) {
      if (offsets[row[round] + span / 2] <= entry[round]) row[round] += span / 2;
    }
  }

  u8 method[kClassifyRounds];
  RIFFLE_UNROLL
  for (u32 round = 0; round < kClassifyRounds; ++round) {
    const auto [a, b] = operands.rows(row[round], column[round]);
    if constexpr (Matrices::kADense || Matrices::kBDense) {
      method[round] =
          dense_method(job.limits, Matrices::kADense && Matrices::kBDense, a.size(), b.size());
    } else {
      const Place uses = offsets[row[round] + 1] - offsets[row[round]];
      method[round] = sparse_method(job.limits, a.size(), b.size(), uses);

      if (method[round] == riffle_sparse::kHeldRow && scattered<Policy>(operands.a_indices(), a)) {
        method[round] = sparse_method(job.limits, a.size(), b.size(), uses, true);
      }
    }
    if (!masked_in<Policy>(job, entry[round])) method[round] = riffle_sparse::kNone;
  }
  RIFFLE_UNROLL
  for (u32 round = 0; round < kClassifyRounds; ++round) {
    if (first + round * kWave + lane_index() >= entries) return;
    job.methods[entry[round]] = method[round];
    job.present[entry[round]] = 0;
    static_cast<typename Policy::MaskIndex*>(job.entry_rows)[entry[round]] = row[round];
  }
}

}  // namespace riffle_gpu
