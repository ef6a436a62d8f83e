// Compiles the kernels for the host, with a bug put in if RIFFLE_FIBER_MUTATION names one.
#pragma once

#include "plugins/gpu/device.h"

namespace riffle::fiber {

std::unique_ptr<gpu::Compiler> make_compiler();

}  // namespace riffle::fiber
