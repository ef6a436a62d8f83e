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
  void (*combine)(const void* earlier, const void* later, void* result);
  // No terms give the identity.
  void (*fold)(const void* terms, size_t count, void* total);
  // Each result is `before` with the terms up to its own. `total` leaves `before` out.
  void (*scan)(const void* terms, size_t count, const void* before, void* results, void* total);
};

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
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef Value Vector __attribute__((vector_size(Bytes)));
  static constexpr size_t kCount = sizeof...(Lane);

  static RIFFLE_INLINE Lanes all(Value value) { return {Vector{(void(Lane), value)...}}; }
  static RIFFLE_INLINE Lanes load(const Value* from) {
    Vector loaded;
    __builtin_memcpy(&loaded, from, Bytes);
    return {loaded};
  }
  RIFFLE_INLINE void store(Value* to) const { __builtin_memcpy(to, &lanes, Bytes); }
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

  // The three are as FoldKernels has them.
  static void combine(const void* earlier, const void* later, void* result) {
    const Value both =
        M::combine(*static_cast<const Value*>(earlier), *static_cast<const Value*>(later));
    *static_cast<Value*>(result) = both;
  }

  static RIFFLE_INLINE void fold(const void* from, size_t count, void* result) {
    const auto* terms = static_cast<const Value*>(from);
    Value total = M::identity();
    size_t at = 0;
    if constexpr (__is_class(Value)) {
      for (; at + 4 <= count; at += 4) {
        total = M::combine(total, M::combine(M::combine(terms[at], terms[at + 1]),
                                             M::combine(terms[at + 2], terms[at + 3])));
      }
    } else {
      using Vector = Lanes<M, Bytes>;
      constexpr size_t kCount = Vector::kCount;
      Vector totals = Vector::all(total);
      for (; at + 4 * kCount <= count; at += 4 * kCount) {
        const Value* const four = terms + at;
        const Vector front = join(Vector::load(four), Vector::load(four + kCount));
        const Vector back = join(Vector::load(four + 2 * kCount), Vector::load(four + 3 * kCount));
        totals = join(totals, join(front, back));
      }
      total = totals.scanned().lanes[kCount - 1];
    }
    for (; at < count; ++at) total = M::combine(total, terms[at]);
    *static_cast<Value*>(result) = total;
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
      Vector totals = Vector::all(total);
      for (; at + Vector::kCount <= count; at += Vector::kCount) {
        const Vector within = Vector::load(terms + at).scanned();
        Vector::all(before).then(totals.then(within)).store(results + at);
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
