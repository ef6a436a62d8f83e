#include "plugins/rocm/compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hip/hiprtc.h>

#include <mutex>

#include "plugins/rocm/toolchain.h"

namespace riffle::rocm {
namespace {

void check_rtc(hiprtcResult result) {
  if (result != HIPRTC_SUCCESS) {
    throw Error(ErrorCode::compile_failed,
                fmt::format("hipRTC failed: {}", hiprtcGetErrorString(result)));
  }
}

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
    hiprtcProgram program = nullptr;
    check_rtc(hiprtcCreateProgram(&program, source.c_str(), "riffle.hip", 0, nullptr, nullptr));
    const std::unique_ptr<hiprtcProgram, hiprtcResult (*)(hiprtcProgram*)> owner(
        &program, hiprtcDestroyProgram);
    const auto fetch = [&](auto size_of, auto get) {
      std::size_t size = 0;
      check_rtc(size_of(program, &size));
      std::string bytes(size, '\0');
      if (size != 0) check_rtc(get(program, bytes.data()));
      return bytes;
    };
    std::vector<const char*> options;
    options.reserve(toolchain_.options.size());
    for (const std::string& option : toolchain_.options) options.push_back(option.c_str());

    const hiprtcResult result =
        hiprtcCompileProgram(program, static_cast<int>(options.size()), options.data());
    plugin::Compiled compiled;
    compiled.log = fetch(hiprtcGetProgramLogSize, hiprtcGetProgramLog);
    std::erase(compiled.log, '\0');
    if (result != HIPRTC_SUCCESS) {
      throw Error(ErrorCode::compile_failed,
                  fmt::format("the operator did not compile:\n{}", compiled.log));
    }
    compiled.code = fetch(hiprtcGetCodeSize, hiprtcGetCode);
    return compiled;
  }

 private:
  Toolchain toolchain_;
};

}  // namespace

std::unique_ptr<gpu::Compiler> make_compiler(const std::string& arch) {
  return std::make_unique<Hiprtc>(toolchain_for(arch));
}

}  // namespace riffle::rocm
