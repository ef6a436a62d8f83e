// The plugin's knobs, and their values for one plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "plugins/cpu/simd.h"
#include "plugins/cpu/writer.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

enum class Kernel { two_pass, look_back };

inline constexpr const char* kKernelNames[] = {"two_pass", "look_back", nullptr};
// `auto`, then the values of Stores.
inline constexpr const char* kStoresNames[] = {"auto", "direct", "staged", "streaming", nullptr};

struct Policy {
  // Takes a value for each of `knobs()`.
  explicit Policy(const std::int64_t* values);

  Kernel kernel;
  int threads;  // 0 for as many as have `thread_bytes` each.
  std::size_t thread_bytes;
  std::size_t block_bytes;
  std::size_t tile_bytes;
  std::size_t prefetch_bytes;
  std::optional<Stores> stores;  // Empty for a choice by the output's size.
  Simd simd;
};

const riffle_knob* const* knobs();

}  // namespace riffle::cpu
