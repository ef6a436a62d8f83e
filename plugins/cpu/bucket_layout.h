// Fits the policy to a call that sorts rows into buckets: its levels, threads and scratch.
#pragma once

#include <cstddef>

#include "plugins/cpu/counting_sort.h"
#include "plugins/cpu/host_plan.h"
#include "plugins/cpu/policy.h"

namespace riffle::cpu {

// How the sweeps after the first learn a row's id.
struct IdReuse {
  bool keeps;    // From scratch memory, not from the bucket function.
  bool carries;  // For a second level: from its low bits, which move with the row.
};

struct BucketLayout {
  BucketLayout(const Policy& policy, const Widths& widths, std::size_t rows, std::size_t buckets,
               IdReuse reuse);

  bool has_two_levels() const { return low_bits != 0; }

  SortLayout whole;  // One level: all rows, into all buckets.

  // Two levels: rows are sorted into groups by their ids' high bits, and then each group by the
  // rest.
  unsigned low_bits = 0;
  SortLayout groups;
  SortLayout small_group;  // On one thread, in its cache.
  SortLayout large_group;
  std::size_t most_small_rows = 0;

  // Scratch starts with the kept ids. The rest, from `work_offset`, is for `whole`, or else holds
  // the groups' offsets, their table, and from `sorts_offset` the sorts' own scratch.
  std::size_t id_bytes = 0;  // 0 if the ids are not kept.
  std::size_t work_offset = 0;
  std::size_t table_offset = 0;
  std::size_t sorts_offset = 0;
  std::size_t scratch_bytes = 0;
};

// The room that one column takes in scratch.
inline std::size_t column_room(std::size_t rows, std::size_t item_bytes) {
  return round_up(rows * item_bytes, 2 * kLineBytes);
}

}  // namespace riffle::cpu
