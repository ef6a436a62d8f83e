// Computes entries of a product, by the method that was chosen for them.
#pragma once

#include "plugins/cpu/sparse/batch.h"

namespace riffle::cpu {

// The work of one job.
struct Entries {
  const Semiring& semiring;
  const riffle_call& call;
  bool wide_mask;
  std::span<const Position> numbers;

  std::int64_t row(Position entry) const {
    return Numbers{call.product->entry_rows, wide_mask}[entry];
  }
  std::int64_t column(Position entry) const {
    return Numbers{call.product->mask.indices, wide_mask}[entry];
  }
};

// For one pair of index types.
struct Multiplier {
  // By any method but kSplit.
  void (*multiply)(const Entries& entries, riffle_sparse::Method method, Table& table);
  // The one entry's sum over a part of its rows, of `parts` alike in the shorter.
  Partial (*sum_part)(const Entries& entries, Position part, Position parts, int search_ratio);
};

Multiplier multiplier(const riffle_product& types, bool counts);

}  // namespace riffle::cpu
