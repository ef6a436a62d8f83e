// The rows of a product's matrices. A position counts from the start of its matrix's values.
#pragma once

#include <algorithm>
#include <cstdint>

#include "riffle/plugin_sparse.h"

namespace riffle::cpu {

using Position = std::int64_t;

// Offsets or indices whose width is known only at run time.
struct Numbers {
  const void* items;
  bool wide;

  std::int64_t operator[](std::int64_t at) const {
    return wide ? static_cast<const std::int64_t*>(items)[at]
                : static_cast<const std::int32_t*>(items)[at];
  }
};

// Part of a row.
template <class Index>
struct SparseRow {
  const Index* indices;  // The whole matrix's.
  Position first;
  Position last;

  static SparseRow of(const riffle_matrix& matrix, std::int64_t row) {
    const auto* offsets = static_cast<const Index*>(matrix.offsets);
    return {static_cast<const Index*>(matrix.indices), offsets[row], offsets[row + 1]};
  }

  Position size() const { return last - first; }
  std::int64_t index(Position at) const { return indices[at]; }
  // The first position whose index is not below `column`; `last` if there is none.
  Position find(std::int64_t column) const {
    if (first == last) return last;
    const Index* base = indices + first;
    for (Position left = size(); left > 1; left -= left / 2) {
      base += base[left / 2 - 1] < column ? left / 2 : 0;
    }
    return base - indices + (*base < column ? 1 : 0);
  }
};

struct DenseRow {
  Position start;  // Column 0's.
  Position first;
  Position last;

  static DenseRow of(const riffle_matrix& matrix, std::int64_t row) {
    const Position start = row * matrix.columns;
    return {start, start, start + matrix.columns};
  }

  Position size() const { return last - first; }
  std::int64_t index(Position at) const { return at - start; }
  Position find(std::int64_t column) const { return std::clamp(start + column, first, last); }
};

// Returns body.operator()<Row>().
template <class Body>
auto with_row_type(const riffle_matrix_type& type, const Body& body) {
  if (type.index_bytes == 0) return body.template operator()<DenseRow>();
  return type.index_bytes == 4 ? body.template operator()<SparseRow<std::int32_t>>()
                               : body.template operator()<SparseRow<std::int64_t>>();
}

// Narrows two rows to the shorter's `count` entries from its `skip`th, and what may match them.
// Returns whether anything may.
template <class A, class B>
bool narrow(A& a, B& b, Position skip, Position count) {
  const auto cut = [&](auto& shorter, auto& longer) {
    shorter.first += skip;
    shorter.last = std::min(shorter.last, shorter.first + count);
    longer.first = longer.find(shorter.index(shorter.first));
    longer.last = longer.find(shorter.index(shorter.last - 1) + 1);
    return longer.size() != 0;
  };
  return a.size() <= b.size() ? cut(a, b) : cut(b, a);
}

}  // namespace riffle::cpu
