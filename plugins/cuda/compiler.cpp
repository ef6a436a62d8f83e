#include "plugins/cuda/compiler.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <filesystem>
#include <regex>
#include <vector>

namespace riffle::cuda {
namespace {

constexpr std::string_view kIntrinsics =
#include "plugins/cuda/intrinsics.h.inc"
    ;

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) {
    throw Error(ErrorCode::compile_failed,
                fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
  }
}

std::vector<int> supported_archs() {
  int count = 0;
  check(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> archs(count);
  check(nvrtcGetSupportedArchs(archs.data()));
  return archs;
}

// NVRTC writes "operator(1):" where the other backends' compilers write "operator:1:".
std::string with_colons(const std::string& log) {
  return std::regex_replace(log, std::regex(R"((operator|definitions|monoid|identity)\((\d+)\):)"),
                            "$1:$2:");
}

class Nvrtc : public gpu::Compiler {
 public:
  // With `native` false the code is PTX, which the driver finishes for a device newer than NVRTC.
  Nvrtc(int arch, bool native)
      : native_(native),
        options_{fmt::format("--gpu-architecture={}_{}", native ? "sm" : "compute", arch),
                 "--std=c++17", "--device-as-default-execution-space", "--fmad=false"} {}

  std::string_view intrinsics() const override { return kIntrinsics; }

  std::string toolchain() const override {
    int major = 0;
    int minor = 0;
    check(nvrtcVersion(&major, &minor));
    // NVRTC does not give its patch level; its library's size tells those apart.
    const auto bytes = std::filesystem::file_size(boost::dll::symbol_location(nvrtcVersion));
    return fmt::format("NVRTC {}.{} ({} bytes) {}", major, minor, bytes, fmt::join(options_, " "));
  }

  plugin::Compiled compile(const std::string& source) const override {
    nvrtcProgram program = nullptr;
    check(nvrtcCreateProgram(&program, source.c_str(), "riffle.cu", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                              nvrtcDestroyProgram);
    const auto fetch = [&](auto size_of, auto get, std::size_t terminator) {
      std::size_t size = 0;
      check(size_of(program, &size));
      std::string bytes(size, '\0');
      check(get(program, bytes.data()));
      bytes.resize(size - std::min(size, terminator));
      return bytes;
    };
    std::vector<const char*> options;
    options.reserve(options_.size() + 1);
    for (const std::string& option : options_) options.push_back(option.c_str());
    if (native_) options.push_back("--ptxas-options=-v");  // Puts registers and spills in the log.

    const nvrtcResult result =
        nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
    plugin::Compiled compiled;
    compiled.log = fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog, 1);
    if (result != NVRTC_SUCCESS) {
      throw Error(ErrorCode::compile_failed,
                  fmt::format("the operator did not compile:\n{}", with_colons(compiled.log)));
    }
    compiled.assembly = fetch(nvrtcGetPTXSize, nvrtcGetPTX, 1);
    compiled.code = native_ ? fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN, 0) : compiled.assembly + '\0';
    return compiled;
  }

 private:
  bool native_;
  std::vector<std::string> options_;
};

}  // namespace

std::unique_ptr<gpu::Compiler> make_compiler(int arch) {
  const std::vector<int> archs = supported_archs();
  const auto after = std::ranges::upper_bound(archs, arch);
  if (after == archs.begin()) {
    throw Error(ErrorCode::no_device,
                fmt::format("sm_{} is too old: this NVRTC starts at sm_{}", arch, archs.front()));
  }
  return std::make_unique<Nvrtc>(after[-1], after[-1] == arch);
}

}  // namespace riffle::cuda
