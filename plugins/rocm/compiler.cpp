#include "plugins/rocm/compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hip/hiprtc.h>

#include <mutex>

#include "plugins/gpu/rtc.h"
#include "plugins/rocm/toolchain.h"

namespace riffle::rocm {
namespace {

void check_rtc(hiprtcResult result) {
  if (result != HIPRTC_SUCCESS) {
    throw Error(ErrorCode::compile_failed,
                fmt::format("hipRTC failed: {}", hiprtcGetErrorString(result)));
  }
}

struct Api {
  using Handle = hiprtcProgram;
  static constexpr const char* kFile = "riffle.hip";
  static constexpr auto check = check_rtc;
  static constexpr auto create = hiprtcCreateProgram;
  static constexpr auto destroy = hiprtcDestroyProgram;
  static constexpr auto compile = hiprtcCompileProgram;
  static constexpr auto log_size = hiprtcGetProgramLogSize;
  static constexpr auto log = hiprtcGetProgramLog;
};

class Hiprtc : public gpu::Compiler {
 public:
  explicit Hiprtc(Toolchain toolchain) : toolchain_(std::move(toolchain)) {}

  std::string_view intrinsics() const override { return toolchain_.intrinsics; }

  std::string toolchain() const override {
    return fmt::format("hipRTC {} {}", toolchain_.version, fmt::join(toolchain_.options, " "));
  }

  plugin::Compiled compile(const std::string& source) const override {
    // hipRTC 5.2 crashes if two threads compile at once.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const gpu::RtcProgram<Api> program(source, toolchain_.options);
    return {.code = program.bytes(hiprtcGetCodeSize, hiprtcGetCode),
            .log = program.log(),
            .assembly = {}};
  }

 private:
  Toolchain toolchain_;
};

}  // namespace

std::unique_ptr<gpu::Compiler> make_compiler(const std::string& arch) {
  return std::make_unique<Hiprtc>(toolchain_for(arch));
}

}  // namespace riffle::rocm
