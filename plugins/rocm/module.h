// Loading and launching compiled code.
#pragma once

#include "plugins/gpu/device.h"

namespace riffle::rocm {

std::unique_ptr<gpu::Module> load_module(int ordinal, std::string_view code);

}  // namespace riffle::rocm
