// Turns an operator's text into a function that this process can call.
#pragma once

#include "plugins/cpu/text/library.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

// `entry` follows the operator's source, text/keys.h and text/rows.h.
Library compile_text(const riffle_operator& op, const riffle_cache& cache, const char* name,
                     std::string_view entry);

// The libraries define riffle_classify and riffle_identify.
Library compile_predicate(const riffle_operator& op, const riffle_cache& cache);
Library compile_bucket_function(const riffle_operator& op, const riffle_cache& cache);
// It defines the functions of text/fold_text.cpp.
Library compile_algebra(const riffle_operator& op, const riffle_cache& cache);

}  // namespace riffle::cpu
