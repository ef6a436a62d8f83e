// Compiled kernels, kept in memory and on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace riffle::detail {

struct Artifacts {
  std::string code;
  std::string log;
  std::string assembly;
};

// RIFFLE_CACHE_DIR, else the XDG cache folder; empty if there is neither.
std::filesystem::path default_cache_folder();

// Safe for many threads, and for many processes that share the folder.
class KernelCache {
 public:
  // With an empty `folder` or a `max_bytes` of 0, nothing goes to disk.
  KernelCache(std::filesystem::path folder, std::int64_t max_bytes);

  // Calls `compile` only if no sound entry exists. What `compile` throws passes through, and is not
  // remembered. No trouble with the disk is an error.
  std::shared_ptr<const Artifacts> get(std::string_view source, std::string_view toolchain,
                                       const std::function<Artifacts()>& compile);
};

}  // namespace riffle::detail
