#include "plugins/cpu/reduce/built_in.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

#include "core/algebra/prelude.h"
#include "core/operators/stored_types.h"
#include "plugins/cpu/reduce/targets.h"
#include "plugins/cpu/writer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/reduce/built_in.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

namespace algebra = riffle_op::algebra;

constexpr std::size_t kVectorBytes = std::max(HWY_MAX_BYTES, 16);

template <class Monoid, class T>
struct Kernels {
  using Value = T;
  using Folds = riffle_cpu::Folds<Kernels, kVectorBytes>;
  static constexpr bool kCommutes = true;

  static T identity() { return Monoid::template identity<T>(); }
  static T combine(T earlier, T later) { return Monoid::combine(earlier, later); }

  HWY_FLATTEN static void fold(const void* terms, std::size_t count, void* total) {
    Folds::fold(terms, count, total);
  }
  HWY_FLATTEN static void scan(const void* terms, std::size_t count, const void* before,
                               void* results, void* total) {
    Folds::scan(terms, count, before, results, total);
  }
  static void multiply(const void* left, const void* right, std::size_t count,
                       void* HWY_RESTRICT products) {
    for (std::size_t at = 0; at < count; ++at) {
      const T a = static_cast<const T*>(left)[at];
      const T b = static_cast<const T*>(right)[at];
      if constexpr (requires { Monoid::extend(a, b); }) {
        static_cast<T*>(products)[at] = Monoid::extend(a, b);
      } else {
        static_cast<T*>(products)[at] = algebra::multiply(a, b);
      }
    }
  }

  static BuiltIn with(Multiply product) {
    return {{Folds::identity, Folds::combine, fold, scan}, product};
  }
  static BuiltIn all() { return with(multiply); }
};

// A scan combines each float several times, and minding NaN and -0 each time would be slow. So the
// floats become integers of the same order, among which NaN always wins.
template <bool Least, class Float>
void scan_extremes(const void* terms, std::size_t count, const void* before, void* results,
                   void* total) {
  using Rank = std::conditional_t<sizeof(Float) == 4, riffle_op::int32_t, riffle_op::int64_t>;
  using Limits = std::numeric_limits<Rank>;
  const auto flip = [](Rank bits) { return bits < 0 ? bits ^ Limits::max() : bits; };
  const auto to_rank = [&](Float value) {
    const Rank winner = Least ? Limits::min() : Limits::max();
    return riffle_op::isnan(value) ? winner : flip(std::bit_cast<Rank>(value));
  };
  const auto to_float = [&](Rank rank) {
    const auto value = std::bit_cast<Float>(flip(rank));
    return riffle_op::isnan(value) ? static_cast<Float>(NAN) : value;
  };
  alignas(kLineBytes) Rank ranks[kMaxTileBytes / sizeof(Rank)];
  alignas(kLineBytes) Rank scanned[kMaxTileBytes / sizeof(Rank)];
  for (std::size_t at = 0; at < count; ++at) {
    ranks[at] = to_rank(static_cast<const Float*>(terms)[at]);
  }
  const Rank start = to_rank(*static_cast<const Float*>(before));
  Rank own = 0;
  Kernels<algebra::Extreme<Least>, Rank>::scan(ranks, count, &start, scanned, &own);
  for (std::size_t at = 0; at < count; ++at) {
    static_cast<Float*>(results)[at] = to_float(scanned[at]);
  }
  *static_cast<Float*>(total) = to_float(own);
}

template <bool Least, class T>
BuiltIn extremes() {
  using Own = Kernels<algebra::Extreme<Least>, T>;
  if constexpr (std::is_floating_point_v<T>) {
    return {{Own::Folds::identity, Own::Folds::combine, Own::fold, scan_extremes<Least, T>},
            Own::multiply};
  } else {
    return Own::all();
  }
}

template <class Key>
HWY_FLATTEN void sum_rows(const std::uint64_t*, const void* const* keys, std::size_t first,
                          std::size_t count, void* total) {
  const Key* const items = static_cast<const Key*>(keys[0]) + first;
  Kernels<algebra::Plus, std::uint64_t>::Folds::fold_terms(
      count, total, [=](std::size_t row) { return static_cast<std::uint64_t>(items[row]); });
}

template <class T>
HWY_FLATTEN void dot_rows(const std::uint64_t*, const void* const* keys, std::size_t first,
                          std::size_t count, void* total) {
  const T* const left = static_cast<const T*>(keys[0]) + first;
  const T* const right = static_cast<const T*>(keys[1]) + first;
  Kernels<algebra::Plus, T>::Folds::fold_terms(
      count, total, [=](std::size_t row) { return left[row] * right[row]; });
}

// For the commonest calls: a sum of integers in 64 bits, and a dot product of one type of float.
FoldRows fused(const riffle_signature& signature) {
  const riffle_algebra& types = *signature.algebra;
  if (types.monoid != RIFFLE_MONOID_PLUS) return nullptr;
  const std::uint32_t sum = types.accumulator.scalar;
  if (types.term == RIFFLE_TERM_TIMES) {
    for (const int side : {0, 1}) {
      if (signature.key_types[side].scalar != sum || types.operands[side].scalar != sum) {
        return nullptr;
      }
    }
    return sum == RIFFLE_FLOAT32   ? dot_rows<float>
           : sum == RIFFLE_FLOAT64 ? dot_rows<double>
                                   : nullptr;
  }
  if (types.term != RIFFLE_TERM_VALUE || (sum != RIFFLE_INT64 && sum != RIFFLE_UINT64)) {
    return nullptr;
  }
  return riffle::detail::with_stored_type(
      signature.key_types[0].scalar, []<class Key>() -> FoldRows {
        if constexpr (std::is_integral_v<Key> && sizeof(Key) < 8) return sum_rows<Key>;
        return nullptr;
      });
}

template <class T>
BuiltIn for_type(std::uint32_t monoid) {
  // Sums and products wrap alike with and without a sign.
  using Ring = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                           std::type_identity<T>>::type;
  using Times = Kernels<algebra::Times, Ring>;
  if (monoid == RIFFLE_MONOID_MIN) return extremes<true, T>();
  if (monoid == RIFFLE_MONOID_MAX) return extremes<false, T>();
  if (monoid == RIFFLE_MONOID_PLUS) return Kernels<algebra::Plus, Ring>::with(Times::multiply);
  return Times::all();
}

// Over bools each monoid is `and` or `or`, and so is each multiplication.
BuiltIn for_bool(std::uint32_t monoid) {
  using All = Kernels<algebra::And, std::uint8_t>;
  const bool all =
      monoid == RIFFLE_MONOID_AND || monoid == RIFFLE_MONOID_TIMES || monoid == RIFFLE_MONOID_MIN;
  BuiltIn kernels = all ? All::all() : for_type<std::uint8_t>(RIFFLE_MONOID_MAX);
  const auto either = [](const void* left, const void* right, std::size_t count, void* products) {
    const auto* a = static_cast<const std::uint8_t*>(left);
    std::transform(a, a + count, static_cast<const std::uint8_t*>(right),
                   static_cast<std::uint8_t*>(products), std::bit_or{});
  };
  const bool adds = monoid == RIFFLE_MONOID_MIN || monoid == RIFFLE_MONOID_MAX;
  kernels.multiply = adds ? +either : All::multiply;
  return kernels;
}

}  // namespace

BuiltIn find_built_in(const riffle_signature& signature) {
  const std::uint32_t monoid = signature.algebra->monoid;
  const std::uint32_t scalar = signature.algebra->accumulator.scalar;
  BuiltIn kernels = riffle::detail::with_stored_type(scalar, [&]<class T>() {
    if constexpr (std::is_class_v<T>) {
      return for_bool(monoid);  // No 16-bit float is an accumulator.
    } else {
      return for_type<T>(monoid);
    }
  });
  kernels.fold_rows = fused(signature);
  return kernels;
}

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(find_built_in);

BuiltIn built_in(const riffle_signature& signature, Simd simd) {
  return RIFFLE_FOR_SIMD(simd, find_built_in)(signature);
}

}  // namespace riffle::cpu
#endif
