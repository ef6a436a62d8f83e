// Follows the source of an algebra whose monoid is text, and defines riffle_fold_kernels.
#include "plugins/cpu/text/folds.h"
#include "plugins/cpu/text/keys.h"

namespace riffle_cpu {

using riffle_op::Accumulator;

// There are no vectors of bool.
template <class T>
T stored(T*);
unsigned char stored(bool*);

struct TextMonoid {
  using Value = decltype(stored(static_cast<Accumulator*>(nullptr)));
  static constexpr bool kCommutes = riffle_op::kCommutes;

  static RIFFLE_INLINE Value identity() { return riffle_op::identity(); }
  static RIFFLE_INLINE Value combine(const Value& earlier, const Value& later) {
    return riffle_op::combine(earlier, later);
  }
};

#if defined(__AVX512BW__)
using TextFolds = Folds<TextMonoid, 64>;
#elif defined(__AVX2__)
using TextFolds = Folds<TextMonoid, 32>;
#else
using TextFolds = Folds<TextMonoid, 16>;
#endif

namespace {

__attribute__((flatten)) void fold(const void* terms, size_t count, void* total) {
  TextFolds::fold(terms, count, total);
}

__attribute__((flatten)) void scan(const void* terms, size_t count, const void* before,
                                   void* results, void* total) {
  TextFolds::scan(terms, count, before, results, total);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void riffle_fold_kernels(FoldKernels& kernels) {
  kernels = {TextFolds::combine, fold, scan};
}

}  // namespace riffle_cpu
