// The system's C++ compiler, behind the core's kernel cache.
#pragma once

#include <string>
#include <string_view>

#include "riffle/plugin.h"

namespace riffle::cpu {

// The bytes of a shared library for this CPU, made from header-free C++17. They live as long as the
// plan that was given `cache`. A hit in the cache starts no process.
std::string_view compile_library(const riffle_cache& cache, const std::string& name,
                                 const std::string& source);

}  // namespace riffle::cpu
