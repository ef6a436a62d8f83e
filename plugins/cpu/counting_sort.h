// One stable counting sort of a range of rows. Threads count each chunk's buckets, the counts
// become places, and threads move each chunk to its places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "plugins/cpu/combiner.h"
#include "plugins/cpu/fault.h"
#include "plugins/cpu/grouping.h"
#include "plugins/cpu/identify.h"

namespace riffle::cpu {

// Where rows' ids come from. The request lacks its rows.
struct IdSource {
  const Identify* identify;
  IdRequest request;

  BadId read(std::size_t first, std::span<std::uint32_t> ids) const {
    IdRequest rows = request;
    rows.first = first;
    rows.rows = ids.size();
    rows.ids = ids.data();
    return (*identify)(rows);
  }
};

struct SortedColumn {
  enum class Holds { items, row_numbers, low_bits };  // The last are the ids' lowest 16.

  Holds holds;
  std::size_t item_bytes;
  const std::byte* from;  // Of `items` alone.
  std::byte* to;
};

// How a sort runs.
struct SortLayout {
  std::size_t buckets = 0;  // At most.
  int threads = 1;
  std::size_t chunks = 1;
  std::size_t tile_rows = 0;
  bool splits = false;             // Whether each tile is sorted before it moves.
  bool peels = false;              // Whether a tile's items fit a Grouping.
  bool streams = false;            // Whether long runs and items bypass the caches.
  bool warms_output = false;       // Whether counting prefetches the outputs.
  std::size_t slot_bytes = 0;      // A Combiner's; 0 for none.
  std::size_t combiner_bytes = 0;  // For all of one thread's.
  std::size_t prefetch_bytes = 0;

  bool combines(std::size_t item_bytes) const {
    return slot_bytes != 0 && item_bytes <= Combiner::kMaxItemBytes;
  }
  // Of one chunk, and spaced so that two never share a pair of cache lines.
  std::size_t count_bytes() const {
    return round_up(buckets * sizeof(std::uint64_t), 2 * kLineBytes);
  }
  std::size_t scratch_bytes() const {
    return round_up(chunks * count_bytes() + threads * combiner_bytes, 2 * kLineBytes);
  }
};

// The bits of a row's id that are its bucket in one sort.
struct Digit {
  unsigned shift = 0;
  std::uint32_t mask = ~std::uint32_t{0};

  bool operator==(const Digit&) const = default;
};

struct CountingSort {
  const GroupingKernels& kernels;
  const SortLayout& layout;
  std::byte* scratch;
  std::size_t first;  // The rows fill the same range of the outputs.
  std::size_t rows;
  std::size_t buckets;
  Digit digit = {};

  // Stores the ids in `kept`, `id_bytes` each, unless that is null. Nothing may follow a bad id.
  void count(const IdSource& ids, std::span<const SortedColumn> columns, FirstBadId& bad,
             std::byte* kept = nullptr, std::size_t id_bytes = 0) const;
  // Either of these follows. They write one number for each bucket.
  void write_sizes(std::int64_t* sizes) const;
  void write_offsets(std::int64_t* offsets) const;
  // It follows write_offsets, and must be given the same ids as `count`. Low bits come last.
  void move(const IdSource& ids, std::span<const SortedColumn> columns) const;
};

}  // namespace riffle::cpu
