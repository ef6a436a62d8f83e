// A nest's kernels as C++ for the host.
#pragma once

#include <string>
#include <vector>

#include "plugins/common/nest.h"

namespace riffle::cpu {

// Runs a range of a kernel's shared loops, which count as one.
using LoopFunction = void (*)(const void* frame, std::int64_t begin, std::int64_t end);

// The loops at the top of a kernel whose iterations threads share. There may be none.
std::vector<std::size_t> shared_loops(const plugin::Nest& nest, std::size_t root);

// Exports a LoopFunction for each kernel.
std::string loop_source(const plugin::Nest& nest, const riffle_operator& op);

}  // namespace riffle::cpu
