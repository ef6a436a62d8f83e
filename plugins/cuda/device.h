// An NVIDIA GPU, through its primary context.
#pragma once

#include "plugins/gpu/device.h"

namespace riffle::cuda {

std::unique_ptr<gpu::Device> open_device(int ordinal);

}  // namespace riffle::cuda
