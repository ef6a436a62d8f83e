// Turns an operator's text into a function that this process can call.
#pragma once

#include "plugins/cpu/text/library.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

// The libraries define riffle_classify and riffle_identify.
Library compile_predicate(const riffle_operator& op, const riffle_cache& cache);
Library compile_bucket_function(const riffle_operator& op, const riffle_cache& cache);

}  // namespace riffle::cpu
