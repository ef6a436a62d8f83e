// The system's C++ compiler, behind the core's kernel cache.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "plugins/common/backend.h"

namespace riffle::cpu {

// RIFFLE_CXX, or else c++ on PATH. `options` must ask for a shared library, and outlive this.
class SystemCompiler {
 public:
  explicit SystemCompiler(std::span<const char* const> options);

  // All but the source that shapes the code.
  std::string toolchain() const;
  plugin::Compiled compile(const std::string& source) const;

 private:
  std::filesystem::path program_;
  std::span<const char* const> options_;
};

// The bytes of a shared library for this CPU, made from header-free C++17. They live as long as the
// plan that was given `cache`. A hit in the cache starts no process.
std::string_view compile_library(const riffle_cache& cache, const std::string& name,
                                 const std::string& source);

}  // namespace riffle::cpu
