// A nest's kernels as GPU source.
#pragma once

#include <span>
#include <string>

#include "plugins/gpu/loop_layout.h"

namespace riffle::gpu {

// Ends the name of the entry point that may start before the kernel ahead has ended.
inline constexpr const char* kEarlySuffix = "_early";

// What follows the intrinsics. With `early`, each kernel has that second entry point.
std::string loop_source(const plugin::Nest& nest, std::span<const LoopLayout> kernels,
                        const riffle_operator& op, bool early);

}  // namespace riffle::gpu
