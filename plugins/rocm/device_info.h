// The facts of AMD devices and architectures.
#pragma once

#include "plugins/rocm/arch.h"
#include "riffle/plugin.h"

namespace riffle::rocm {

riffle_device_info query_info(int ordinal);

// What every device of the architecture offers, with a single multiprocessor.
riffle_device_info stand_in_info(Arch arch);

}  // namespace riffle::rocm
