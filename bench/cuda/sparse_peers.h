// The peers of the sparse products. Indices are int32, and values are positive floats.
#pragma once

#include "bench/cuda/peers.h"
#include "bench/harness.h"
#include "riffle/sparse.h"

namespace riffle::bench {

// A peer writes one item of `values` for each of the mask's entries, and 0 for an absent one: a
// float, or for matrices with no values an int32 count. The entries' rows are found for it
// beforehand, and it need not remove anything.
struct ProductTask {
  Stream stream;
  Matrix a;
  Matrix b;
  Matrix mask;
  Buffer entry_rows;
  Buffer values;
};

// Eight lanes for each entry. They share the shorter row, and search the longer or index a dense B.
// A search either stops at a match, or always takes the same steps.
Enqueue plain_product(const ProductTask& task, bool stops_early);
// cusparseSpGEMM of A and `b_transposed`, and a kernel that looks up the mask's entries. The time
// leaves out the allocations between its steps.
Timer cusparse_product(const ProductTask& task, const Matrix& b_transposed);
// cusparseSDDMM, for dense A and B.
Enqueue cusparse_sampled(const ProductTask& task);

// Whether `ours`, whose values are float or int64, has just the peer's entries that are not 0.
bool same_product(const ProductTask& task, const ProductBuffers& ours);

// A thread for each entry of `a`, which searches `b` or indexes it; atomics add up the float `sum`.
Enqueue plain_dot(const Stream& stream, const Vector& a, const Vector& b, const Buffer& sum);

}  // namespace riffle::bench
