// Folds and scans of an array of accumulators. The built-in monoids share them with operator text,
// so they use no headers.
//
// A monoid `M` has a Value, identity(), combine(earlier, later) and kCommutes. The grouping
// depends on the count and on the vectors' size, never on an address.
#pragma once

#include "core/operators/prelude.h"

namespace riffle_cpu {

using riffle_op::size_t;

// One monoid's functions. `result` may be an operand; `results` overlaps nothing.
struct FoldKernels {
  void (*identity)(void* result);
  void (*combine)(const void* earlier, const void* later, void* result);
  void (*fold)(const void* terms, size_t count, void* total);
  // Each result is `before` with the terms up to its own. `total` leaves `before` out.
  void (*scan)(const void* terms, size_t count, const void* before, void* results, void* total);
};

// Folds the terms of the `count` rows from `first`, with no array between.
using FoldRows = void (*)(const __UINT64_TYPE__* parameters, const void* const* keys, size_t first,
                          size_t count, void* total);

template <size_t... Index>
struct Indices {};

template <size_t Count, size_t... Index>
RIFFLE_INLINE auto first_indices() {
  if constexpr (Count == 0) {
    return Indices<Index...>{};
  } else {
    return first_indices<Count - 1, Count - 1, Index...>();
  }
}

template <class M, size_t Bytes,
          class = decltype(first_indices<Bytes / sizeof(typename M::Value)>())>
struct Lanes;

// A vector of scalar accumulators.
template <class M, size_t Bytes, size_t... Lane>
struct Lanes<M, Bytes, Indices<Lane...>> {
  using Value = typename M::Value;
  // NOLINTBEGIN(modernize-use-using): GCC drops the attributes from a dependent alias.
  typedef Value Vector __attribute__((vector_size(Bytes)));
  typedef Value Unaligned __attribute__((vector_size(Bytes), aligned(1), may_alias));
  // NOLINTEND(modernize-use-using)
  static constexpr size_t kCount = sizeof...(Lane);

  // GCC would fill a list of the value lane by lane, in a function for another instruction set.
  static RIFFLE_INLINE Lanes all(Value value) {
    Vector first{};
    __builtin_memcpy(&first, &value, sizeof value);
    return {__builtin_shufflevector(first, first, (Lane * 0)...)};
  }
  // Not memcpy, which GCC splits into halves that a later whole load must wait for.
  static RIFFLE_INLINE Lanes load(const Value* from) {
    return {*reinterpret_cast<const Unaligned*>(from)};
  }
  RIFFLE_INLINE void store(Value* to) const { *reinterpret_cast<Unaligned*>(to) = lanes; }
  RIFFLE_INLINE Lanes last() const {
    return {__builtin_shufflevector(lanes, lanes, (Lane * 0 + kCount - 1)...)};
  }

  // Lane by lane. Left rolled, the loop becomes the operator's vector instructions.
  RIFFLE_INLINE Lanes then(const Lanes& later) const {
    Value left[kCount];
    Value right[kCount];
    store(left);
    later.store(right);
#pragma GCC unroll 1
    for (size_t lane = 0; lane < kCount; ++lane) left[lane] = M::combine(left[lane], right[lane]);
    return load(left);
  }

  // Combines neighbours along the two vectors, and so keeps the order.
  RIFFLE_INLINE Lanes paired(const Lanes& later) const {
    const Lanes even{__builtin_shufflevector(lanes, later.lanes, (2 * Lane)...)};
    return even.then({__builtin_shufflevector(lanes, later.lanes, (2 * Lane + 1)...)});
  }

  template <size_t Distance = 1>
  RIFFLE_INLINE Lanes scanned() const {
    if constexpr (Distance == kCount) {
      return *this;
    } else {
      const Lanes earlier{
          __builtin_shufflevector(all(M::identity()).lanes, lanes, (kCount - Distance + Lane)...)};
      return earlier.then(*this).template scanned<2 * Distance>();
    }
  }

  Vector lanes;
};

template <class M, size_t Bytes>
struct Folds {
  using Value = typename M::Value;

  static void identity(void* result) { *static_cast<Value*>(result) = M::identity(); }

  static void combine(const void* earlier, const void* later, void* result) {
    const Value both =
        M::combine(*static_cast<const Value*>(earlier), *static_cast<const Value*>(later));
    *static_cast<Value*>(result) = both;
  }

  static RIFFLE_INLINE void fold(const void* terms, size_t count, void* total) {
    const auto* values = static_cast<const Value*>(terms);
    fold_runs(
        count, total, [&](size_t row) { return values[row]; },
        [&](size_t row, Value*) { return values + row; });
  }

  // The same over term(0) to term(count - 1).
  template <class Term>
  static RIFFLE_INLINE void fold_terms(size_t count, void* total, const Term& term) {
    fold_runs(count, total, term, [&](size_t row, Value* run) {
#pragma GCC unroll 8  // Only once it is vectorised, and then the run stays in registers.
      for (size_t at = 0; at < kRun; ++at) run[at] = term(row + at);
      return run;
    });
  }

  // `before` joins each result last, so that no rounding at its size piles up.
  static RIFFLE_INLINE void scan(const void* from, size_t count, const void* start, void* to,
                                 void* result) {
    const auto* terms = static_cast<const Value*>(from);
    auto* results = static_cast<Value*>(to);
    const Value before = *static_cast<const Value*>(start);
    Value total = M::identity();
    size_t at = 0;
    if constexpr (!__is_class(Value)) {
      using Vector = Lanes<M, Bytes>;
      const Vector earlier = Vector::all(before);
      Vector totals = Vector::all(total);
      for (; at + Vector::kCount <= count; at += Vector::kCount) {
        const Vector within = Vector::load(terms + at).scanned();
        earlier.then(totals.then(within)).store(results + at);
        totals = totals.then(within.last());
      }
      total = totals.lanes[0];
    }
    for (; at < count; ++at) {
      total = M::combine(total, terms[at]);
      results[at] = M::combine(before, total);
    }
    *static_cast<Value*>(result) = total;
  }

 private:
  // Rows that are folded together: at least four vectors of terms, and one of the narrowest key.
  static constexpr size_t kRun = __is_class(Value)   ? 4
                                 : sizeof(Value) < 4 ? 4 * Bytes / sizeof(Value)
                                                     : Bytes;

  // run_at(row, room) gives the terms of a run, for which it may use the room.
  template <class Term, class RunAt>
  static RIFFLE_INLINE void fold_runs(size_t count, void* result, const Term& term,
                                      const RunAt& run_at) {
    Value total = M::identity();
    size_t row = 0;
    if constexpr (__is_class(Value)) {
      for (; row + kRun <= count; row += kRun) {
        total = M::combine(total, M::combine(M::combine(term(row), term(row + 1)),
                                             M::combine(term(row + 2), term(row + 3))));
      }
    } else {
      using Vector = Lanes<M, Bytes>;
      Vector totals = Vector::all(total);
      for (; row + kRun <= count; row += kRun) {
        alignas(Bytes) Value room[kRun];
        totals = join(totals, tree<Vector, kRun>(run_at(row, room)));
      }
      total = totals.scanned().lanes[Vector::kCount - 1];
    }
    for (; row < count; ++row) total = M::combine(total, term(row));
    *static_cast<Value*>(result) = total;
  }

  template <class Vector, size_t Count>
  static RIFFLE_INLINE Vector tree(const Value* terms) {
    if constexpr (Count == Vector::kCount) {
      return Vector::load(terms);
    } else {
      return join(tree<Vector, Count / 2>(terms), tree<Vector, Count / 2>(terms + Count / 2));
    }
  }

  template <class Vector>
  static RIFFLE_INLINE Vector join(const Vector& earlier, const Vector& later) {
    if constexpr (M::kCommutes) {
      return earlier.then(later);
    } else {
      return earlier.paired(later);
    }
  }
};

}  // namespace riffle_cpu
