// Chooses each mask entry's method.
#pragma once

#include "plugins/common/dot_method.h"
#include "plugins/cpu/sparse/rows.h"

namespace riffle::cpu {

// Writes `methods`, `entry_rows` and `present` for the entries from `first` to `last`.
void classify_entries(const riffle_product& types, const riffle_sparse::Thresholds& limits,
                      const riffle_product_call& call, Position first, Position last);

}  // namespace riffle::cpu
