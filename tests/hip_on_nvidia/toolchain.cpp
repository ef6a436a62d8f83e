// Takes the place of plugins/rocm/toolchain.cpp, since hipRTC is NVRTC here.
#include "plugins/rocm/toolchain.h"

#include <fmt/format.h>

namespace riffle::rocm {

Toolchain toolchain_for(const std::string& arch) {
  return {.version = fmt::format("on CUDA {}", CUDA_VERSION),
          .options = {"--gpu-architecture=" + arch, "--std=c++17",
                      "--device-as-default-execution-space", "--fmad=false"},
          .intrinsics =
#include "plugins/cuda/intrinsics.h.inc"
  };
}

}  // namespace riffle::rocm
