// Loading and launching compiled code.
#pragma once

#include <cuda.h>

#include "plugins/gpu/device.h"

namespace riffle::cuda {

struct LaunchTraits {
  int shared_bytes_per_block;
  bool early_launches;  // Whether the device has programmatic dependent launch.
};

std::unique_ptr<gpu::Module> load_module(CUcontext context, std::string_view code,
                                         const LaunchTraits& traits);

}  // namespace riffle::cuda
