// Follows a semiring's source, and defines the functions of TermKernels.
#include "plugins/cpu/text/keys.h"
#include "plugins/cpu/text/matches.h"

#ifndef RIFFLE_HAS_OPERATOR
// What a semiring's source adds, for the build's own check of this file.
namespace riffle_op {
using Key0 = float;
using Key1 = float;
Accumulator evaluate(const Parameters& parameters, const Key0& a, const Key1& b);
}  // namespace riffle_op
#endif

namespace riffle_cpu {

struct TextAlgebra {
  using A = riffle_op::Key0;
  using B = riffle_op::Key1;
  using Sum = riffle_op::Accumulator;
  static constexpr bool kCommutes = riffle_op::kCommutes;

  Sum term(const A& a, const B& b) const { return riffle_op::evaluate(parameters, a, b); }
  static Sum identity() { return riffle_op::identity(); }
  static Sum combine(const Sum& a, const Sum& b) { return riffle_op::combine(a, b); }

  riffle_op::Parameters parameters;
};

extern "C" {
__attribute__((visibility("default"), flatten)) void riffle_sum_terms(const Terms& terms,
                                                                      void* sums) {
  sum_terms(TextAlgebra{read_parameters(terms.parameters)}, terms, sums);
}
__attribute__((visibility("default"), flatten)) void riffle_sum_runs(const Terms& terms,
                                                                     void* sums) {
  sum_runs(TextAlgebra{read_parameters(terms.parameters)}, terms, sums);
}
__attribute__((visibility("default"), flatten)) void riffle_add_to(void* sum, const void* later) {
  add_to<TextAlgebra>(sum, later);
}
}

}  // namespace riffle_cpu
