// An AMD GPU, through the HIP runtime.
#pragma once

#include "plugins/gpu/device.h"

namespace riffle::rocm {

std::unique_ptr<plugin::Device> open_device(int ordinal);

}  // namespace riffle::rocm
