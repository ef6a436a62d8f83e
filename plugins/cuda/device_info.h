// The facts of NVIDIA devices and architectures.
#pragma once

#include <cuda.h>

#include <optional>
#include <string_view>

#include "riffle/plugin.h"

namespace riffle::cuda {

// 90 for "sm_90".
std::optional<int> arch_number(std::string_view arch);

riffle_device_info query_info(CUdevice device);

// What every device of the architecture offers, with a single multiprocessor.
riffle_device_info stand_in_info(int arch);

}  // namespace riffle::cuda
