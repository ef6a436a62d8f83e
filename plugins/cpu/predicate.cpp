#include "plugins/cpu/predicate.h"

#include "plugins/cpu/operator_text.h"

namespace riffle::cpu {

Predicate::Predicate(const riffle_signature& signature, Simd simd, const riffle_cache& cache) {
  const riffle_operator& op = *signature.op;
  if (op.kind == RIFFLE_OPERATOR_INSIDE || op.kind == RIFFLE_OPERATOR_OUTSIDE) {
    classify_ =
        classify_range(simd, signature.key_types[0].scalar, op.kind == RIFFLE_OPERATOR_OUTSIDE);
  } else {
    library_.emplace(compile_predicate(op, cache));
    classify_ = library_->function<Classify>("riffle_classify");
  }
}

}  // namespace riffle::cpu
