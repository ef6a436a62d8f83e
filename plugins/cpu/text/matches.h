// The folds of a sparse product, which the built-in semirings share with text, so it uses no
// headers.
#pragma once

#include "core/operators/prelude.h"

namespace riffle_cpu {

using riffle_op::size_t;
using Position = __INT64_TYPE__;

// One operand of a batch of terms: term k reads values[at[k] & mask].
struct Operand {
  const void* values;
  const Position* at;
  Position mask;  // 0 for a matrix with no values, and otherwise all ones.
};

// The terms of several sums. Sum s has those from ends[s - 1] to ends[s].
struct Terms {
  const __UINT64_TYPE__* parameters;
  Operand a;
  Operand b;
  const Position* ends;
  size_t sums;
};

struct TermKernels {
  void (*sum_terms)(const Terms& terms, void* sums);
  void (*sum_runs)(const Terms& terms, void* sums);  // May be null.
  void (*add_to)(void* sum, const void* later);
};

// An Algebra has the types A, B and Sum, and `term`, `identity`, `combine` and `kCommutes`.
template <class Algebra>
RIFFLE_INLINE void sum_terms(const Algebra& algebra, const Terms terms, void* room) {
  const auto* const a = static_cast<const typename Algebra::A*>(terms.a.values);
  const auto* const b = static_cast<const typename Algebra::B*>(terms.b.values);
  const auto term = [&](Position k) {
    return algebra.term(a[terms.a.at[k] & terms.a.mask], b[terms.b.at[k] & terms.b.mask]);
  };
  auto* const sums = static_cast<typename Algebra::Sum*>(room);
  Position k = 0;
  for (size_t s = 0; s < terms.sums; ++s) {
    const Position end = terms.ends[s];
    auto sum = k < end ? term(k++) : algebra.identity();
    for (; k < end; ++k) sum = algebra.combine(sum, term(k));
    sums[s] = sum;
  }
}

// The same where each sum's operands are consecutive, and only its first term has a position.
template <class Algebra>
RIFFLE_INLINE void sum_runs(const Algebra& algebra, const Terms terms, void* room) {
  using Sum = typename Algebra::Sum;
  constexpr Position kLanes = 16;
  Position first = 0;
  for (size_t s = 0; s < terms.sums; first = terms.ends[s++]) {
    const auto* a = static_cast<const typename Algebra::A*>(terms.a.values) + terms.a.at[first];
    const auto* b = static_cast<const typename Algebra::B*>(terms.b.values) + terms.b.at[first];
    const Position count = terms.ends[s] - first;
    Sum sum = algebra.identity();
    Position k = 0;
    if constexpr (Algebra::kCommutes) {
      if (count >= kLanes) {
        Sum lanes[kLanes];
        for (; k < kLanes; ++k) lanes[k] = algebra.term(a[k], b[k]);
        for (; k + kLanes <= count; k += kLanes) {
#pragma GCC unroll 16
          for (Position lane = 0; lane < kLanes; ++lane) {
            lanes[lane] = algebra.combine(lanes[lane], algebra.term(a[k + lane], b[k + lane]));
          }
        }
#pragma GCC unroll 4
        for (Position half = kLanes / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
          for (Position lane = 0; lane < half; ++lane) {
            lanes[lane] = algebra.combine(lanes[lane], lanes[lane + half]);
          }
        }
        sum = lanes[0];
      }
    }
    for (; k < count; ++k) sum = algebra.combine(sum, algebra.term(a[k], b[k]));
    static_cast<Sum*>(room)[s] = sum;
  }
}

template <class Algebra>
void add_to(void* sum, const void* later) {
  using Sum = typename Algebra::Sum;
  Sum& total = *static_cast<Sum*>(sum);
  total = Algebra::combine(total, *static_cast<const Sum*>(later));
}

}  // namespace riffle_cpu
