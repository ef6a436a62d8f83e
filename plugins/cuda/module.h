// Loading and launching compiled code.
#pragma once

#include <cuda.h>

#include "plugins/gpu/device.h"

namespace riffle::cuda {

// `early_launches` says whether the device has programmatic dependent launch.
std::unique_ptr<gpu::Module> load_module(CUcontext context, std::string_view code,
                                         bool early_launches);

}  // namespace riffle::cuda
