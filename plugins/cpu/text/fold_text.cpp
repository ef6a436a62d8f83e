// Follows the source of an algebra that has text, and defines what ../reduce/tiles.h calls.
#include "plugins/cpu/text/folds.h"
#include "plugins/cpu/text/keys.h"

#define RIFFLE_EXPORT extern "C" __attribute__((visibility("default"), flatten))

namespace riffle_cpu {

using riffle_op::Accumulator;

#if defined(__AVX512BW__)
constexpr size_t kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr size_t kVectorBytes = 32;
#else
constexpr size_t kVectorBytes = 16;
#endif

// There are no vectors of bool.
template <class T>
T stored(T*);
unsigned char stored(bool*);
using Stored = decltype(stored(static_cast<Accumulator*>(nullptr)));

template <bool Commutes>
struct TextMonoid {
  using Value = Stored;
  using Folds = riffle_cpu::Folds<TextMonoid, kVectorBytes>;
  static constexpr bool kCommutes = Commutes;

  static RIFFLE_INLINE Value identity() { return riffle_op::identity(); }
  static RIFFLE_INLINE Value combine(const Value& earlier, const Value& later) {
    return riffle_op::combine(earlier, later);
  }
};
using TextFolds = TextMonoid<riffle_op::kCommutes>::Folds;

// Whether the compiler finds the same bits for both orders of two values that it does not know.
template <class T>
RIFFLE_INLINE bool proves_to_commute(const T* unknown) {
  if constexpr (__is_class(T)) {
    return false;
  } else {
    const auto bits = [](T value) {
      if constexpr (!riffle_op::kFloating<T>) {
        return value;
      } else if constexpr (sizeof value == 4) {
        return riffle_op::bit_cast<unsigned>(value);
      } else {
        return riffle_op::bit_cast<unsigned long long>(value);
      }
    };
    const bool same = bits(riffle_op::combine(unknown[0], unknown[1])) ==
                      bits(riffle_op::combine(unknown[1], unknown[0]));
    return __builtin_constant_p(same) && same;
  }
}

// Calls body(folds) with the quickest Folds that are right for the monoid.
template <class Body>
RIFFLE_INLINE void with_folds(const Body& body) {
  Stored unknown[2];
  asm("" : "=m"(unknown));
  if (riffle_op::kCommutes || proves_to_commute(unknown)) {
    body(TextMonoid<true>::Folds{});
  } else {
    body(TextFolds{});
  }
}

// Calls body(term), where term(0) is the term of the row `first`.
template <class Body>
RIFFLE_INLINE void with_terms(const __UINT64_TYPE__* slots, const void* const* keys, size_t first,
                              const Body& body) {
  const riffle_op::Parameters parameters = read_parameters(slots);
  with_keys(riffle_op::Keys{}, keys, [&](const auto*... columns) {
    body([&](size_t row) -> Stored {
      return riffle_op::evaluate(parameters, columns[first + row]...);
    });
  });
}

RIFFLE_EXPORT void riffle_terms(const __UINT64_TYPE__* slots, const void* const* keys, size_t first,
                                size_t count, Stored* __restrict terms) {
  with_terms(slots, keys, first, [&](const auto& term) {
    for (size_t row = 0; row < count; ++row) terms[row] = term(row);
  });
}

RIFFLE_EXPORT void riffle_fold_rows(const __UINT64_TYPE__* slots, const void* const* keys,
                                    size_t first, size_t count, void* total) {
  with_terms(slots, keys, first, [&](const auto& term) {
    with_folds([&](auto folds) { folds.fold_terms(count, total, term); });
  });
}

RIFFLE_EXPORT void riffle_fold(const void* terms, size_t count, void* total) {
  with_folds([&](auto folds) { folds.fold(terms, count, total); });
}

RIFFLE_EXPORT void riffle_scan(const void* terms, size_t count, const void* before, void* results,
                               void* total) {
  TextFolds::scan(terms, count, before, results, total);
}

RIFFLE_EXPORT void riffle_fold_kernels(FoldKernels& kernels) {
  kernels = {TextFolds::identity, TextFolds::combine, riffle_fold, riffle_scan};
}

}  // namespace riffle_cpu
