#include "plugins/cpu/operator_text.h"

#include <fmt/format.h>

#include "plugins/cpu/text/compiler.h"

namespace riffle::cpu {
namespace {

constexpr const char* kKeys =
#include "plugins/cpu/text/keys.h.inc"
    ;
constexpr const char* kRows =
#include "plugins/cpu/text/rows.h.inc"
    ;
constexpr const char* kClassify =
#include "plugins/cpu/text/classify_text.cpp.inc"
    ;
constexpr const char* kIdentify =
#include "plugins/cpu/text/identify_text.cpp.inc"
    ;
constexpr const char* kFolds =
#include "plugins/cpu/text/folds.h.inc"
    ;
constexpr const char* kFold =
#include "plugins/cpu/text/fold_text.cpp.inc"
    ;

}  // namespace

Library compile_text(const riffle_operator& op, const riffle_cache& cache, const char* name,
                     std::string_view entry) {
  const std::string source = fmt::format(
      "#define RIFFLE_INLINE inline __attribute__((always_inline))\n"
      "#define RIFFLE_LIBM(name) __builtin_##name\n"
      "#define RIFFLE_HAS_OPERATOR\n"
      "{}\n#line 1 \"keys.h\"\n{}\n#line 1 \"rows.h\"\n{}\n#line 1 \"{}_text.cpp\"\n{}",
      op.source, kKeys, kRows, name, entry);
  return Library(compile_library(cache, name, source));
}

Library compile_predicate(const riffle_operator& op, const riffle_cache& cache) {
  return compile_text(op, cache, "classify", kClassify);
}

Library compile_bucket_function(const riffle_operator& op, const riffle_cache& cache) {
  return compile_text(op, cache, "identify", kIdentify);
}

Library compile_algebra(const riffle_operator& op, const riffle_cache& cache) {
  return compile_text(op, cache, "fold", std::string(kFolds) + kFold);
}

}  // namespace riffle::cpu
