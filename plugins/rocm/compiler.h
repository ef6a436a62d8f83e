// hipRTC.
#pragma once

#include <memory>
#include <string>

#include "plugins/gpu/device.h"

namespace riffle::rocm {

// Throws ErrorCode::no_device if hipRTC cannot compile for `arch`.
std::unique_ptr<gpu::Compiler> make_compiler(const std::string& arch);

}  // namespace riffle::rocm
