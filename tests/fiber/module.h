// Loading and launching kernels that were compiled for the host.
#pragma once

#include "plugins/gpu/device.h"

namespace riffle::fiber {

// `device` outlives the module. RIFFLE_FIBER_SEED varies the launches' schedules.
std::unique_ptr<gpu::Module> load_module(const riffle_device_info& device, std::string_view code);

}  // namespace riffle::fiber
