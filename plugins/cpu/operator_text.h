// Turns an operator's text into a function that this process can call.
#pragma once

#include "plugins/cpu/text/library.h"
#include "riffle/plugin_algebra.h"

namespace riffle::cpu {

// `entry` follows the operator's source, text/keys.h and text/rows.h.
Library compile_text(const riffle_operator& op, const riffle_cache& cache, const char* name,
                     std::string_view entry);

// The libraries define riffle_classify and riffle_identify.
Library compile_predicate(const riffle_operator& op, const riffle_cache& cache);
Library compile_bucket_function(const riffle_operator& op, const riffle_cache& cache);
// It defines riffle_terms if the term is text, and riffle_fold_kernels if the monoid is.
Library compile_algebra(const riffle_signature& signature, const riffle_cache& cache);

}  // namespace riffle::cpu
