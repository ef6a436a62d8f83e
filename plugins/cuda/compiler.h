// NVRTC.
#pragma once

#include <memory>

#include "plugins/gpu/device.h"

namespace riffle::cuda {

// `arch` is the number in "sm_90". Throws ErrorCode::no_device if NVRTC cannot compile for it.
std::unique_ptr<gpu::Compiler> make_compiler(int arch);

}  // namespace riffle::cuda
