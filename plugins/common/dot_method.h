// Which method suits a mask entry. Every backend compiles this, the GPUs at run time.
#pragma once

namespace riffle_sparse {

// As plugin_sparse.h numbers them.
enum Method : unsigned char {
  kNone,
  kDense,
  kSparseDense,
  kMerge,
  kSearch,
  kMergePath,
  kWave,
  kHeldRow,
  kSplit,
  kMethods
};

// The knobs of dot_knobs.h. docs/sparse.md describes them.
struct Thresholds {
  Method forced;  // kNone for a choice by the others.
  int merge_items;
  int search_ratio;
  int path_items;
  int hold_entries;
  int hold_items;
  int hold_ratio;
  int split_items;
};

// For rows of `a` and `b` entries, at least one of them dense.
constexpr Method dense_method(const Thresholds& limits, bool both_dense, long long a, long long b) {
  const long long terms = a < b ? a : b;
  if (terms == 0) return kNone;
  const Method whole = both_dense ? kDense : kSparseDense;
  if (limits.forced == whole || limits.forced == kSplit) return limits.forced;
  return terms > limits.split_items ? kSplit : whole;
}

// For two sparse rows. The mask's row has `uses` entries, which all read A's row. That is
// `scattered` if a backend would hold it inexactly, which makes each probe dearer.
constexpr Method sparse_method(const Thresholds& limits, long long a, long long b, long long uses,
                               bool scattered = false) {
  const long long shorter = a < b ? a : b;
  const long long longer = a < b ? b : a;

  if (shorter == 0) return kNone;
  if (limits.forced >= kMerge && (limits.forced != kHeldRow || a <= limits.hold_items))
    return limits.forced;
  if (shorter > limits.split_items) return kSplit;
  if (a + b <= limits.merge_items) return kMerge;
  const int dearer = scattered ? 8 : 1;
  if (a * dearer <= limits.hold_items && b * dearer <= a * limits.hold_ratio &&
      uses >= limits.hold_entries)
    return kHeldRow;
  if (longer > shorter * limits.search_ratio) return kSearch;
  return shorter >= limits.path_items ? kMergePath : kWave;
}

}  // namespace riffle_sparse
