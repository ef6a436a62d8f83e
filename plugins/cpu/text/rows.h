// Loops over rows that the built-in functions share with operator text, so it uses no headers.
#pragma once

#include "core/operators/prelude.h"

namespace riffle_cpu {

using riffle_op::size_t;
using Word = __UINT64_TYPE__;

// For 64 rows. A wide record is left alone, since the operator may read little of it.
template <class Key>
RIFFLE_INLINE void prefetch(const Key* keys, size_t distance) {
  if constexpr (sizeof(Key) <= 16) {
    for (size_t line = 0; line < sizeof(Key); ++line) {
      __builtin_prefetch(reinterpret_cast<const char*>(keys) + distance + 64 * line, 0, 2);
    }
  }
}

// Asks for the buckets of the `rows` rows that start at `first`.
struct IdRequest {
  const Word* parameters;
  const void* const* keys;
  unsigned buckets;
  size_t prefetch_bytes;
  size_t first = 0;
  size_t rows = 0;
  unsigned* ids = nullptr;
};

// The first row whose id is no bucket's.
struct BadId {
  static constexpr size_t kNone = ~size_t{0};

  size_t row = kNone;
  long long id = 0;
};

// Writes id_of(keys[row]...) for each row. After a bad id, none of them may be used.
template <class IdOf, class... Key>
RIFFLE_INLINE BadId write_ids(const IdRequest& request, const IdOf id_of, const Key*... keys) {
  const size_t first = request.first;
  const size_t rows = request.rows;
  unsigned* __restrict const ids = request.ids;
  // The halves are checked apart, so that an id of 32 bits needs no wider lanes.
  unsigned highest = 0;
  unsigned upper = 0;
  for (size_t row = 0; row < rows && request.prefetch_bytes != 0; row += 64) {
    (prefetch(keys + first + row, request.prefetch_bytes), ...);
  }
  for (size_t row = 0; row < rows; ++row) {
    const long long id = id_of(keys[first + row]...);
    const auto lower = static_cast<unsigned>(id);
    ids[row] = lower;
    highest = lower > highest ? lower : highest;
    upper |= static_cast<unsigned>(id >> 32);
  }
  if (upper == 0 && highest < request.buckets) return {};
  for (size_t row = first;; ++row) {
    const long long id = id_of(keys[row]...);
    if (id < 0 || id >= request.buckets || row + 1 == first + rows) return {row, id};
  }
}

}  // namespace riffle_cpu
