#include "plugins/cpu/predicate.h"

#include <fmt/format.h>

#include "plugins/cpu/text/compiler.h"

namespace riffle::cpu {
namespace {

constexpr const char* kClassifyText =
#include "plugins/cpu/text/classify_text.cpp.inc"
    ;

std::string classify_source(const riffle_operator& op) {
  return fmt::format(
      "#define RIFFLE_INLINE inline __attribute__((always_inline))\n"
      "#define RIFFLE_LIBM(name) __builtin_##name\n"
      "#define RIFFLE_HAS_OPERATOR\n"
      "{}\n#line 1 \"classify_text.cpp\"\n{}",
      op.source, kClassifyText);
}

}  // namespace

Predicate::Predicate(const riffle_signature& signature, Simd simd, const riffle_cache& cache) {
  const riffle_operator& op = *signature.op;
  if (op.kind == RIFFLE_OPERATOR_INSIDE || op.kind == RIFFLE_OPERATOR_OUTSIDE) {
    classify_ =
        classify_range(simd, signature.key_types[0].scalar, op.kind == RIFFLE_OPERATOR_OUTSIDE);
  } else {
    library_.emplace(compile_library(cache, "classify", classify_source(op)));
    classify_ = library_->function<Classify>("riffle_classify");
  }
}

}  // namespace riffle::cpu
