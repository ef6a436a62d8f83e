// What an AMD code object says of its kernels' needs.
#pragma once

#include <gtest/gtest.h>

#include "riffle/explain.h"

namespace riffle::test {

// Whether each launch keeps its data in registers, fits the LDS, and has the device's wave width.
// The variable READELF names llvm-readelf.
testing::AssertionResult fits_the_hardware(const Explanation& explanation,
                                           const DeviceInfo& device);

}  // namespace riffle::test
