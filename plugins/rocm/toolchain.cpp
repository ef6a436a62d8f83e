#include "plugins/rocm/toolchain.h"

#include <amd_comgr.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hip/hiprtc.h>

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <filesystem>

#include "riffle/error.h"

namespace riffle::rocm {
namespace {

constexpr std::string_view kIntrinsics =
#include "plugins/rocm/intrinsics.h.inc"
    ;

// hipRTC compiles through comgr, which lists its targets as "amdgcn-amd-amdhsa--gfx90a".
std::vector<std::string_view> known_archs() {
  std::vector<std::string_view> archs;
  std::size_t count = 0;
  amd_comgr_get_isa_count(&count);
  for (std::size_t index = 0; index < count; ++index) {
    const char* name = "";
    amd_comgr_get_isa_name(index, &name);
    const std::string_view target = name;
    archs.push_back(target.substr(target.find("--") + 2));
  }
  return archs;
}

// hiprtcVersion says 9.0 in every release, but the library's file name has the real version.
std::string version() {
  const auto library = std::filesystem::canonical(boost::dll::symbol_location(hiprtcVersion));
  std::size_t major = 0;
  std::size_t minor = 0;
  amd_comgr_get_version(&major, &minor);
  return fmt::format("{}, comgr {}.{}", library.filename().string(), major, minor);
}

}  // namespace

Toolchain toolchain_for(const std::string& arch) {
  // hipRTC would crash the process.
  if (const auto archs = known_archs(); std::ranges::count(archs, arch) == 0) {
    throw Error(ErrorCode::no_device,
                fmt::format("this hipRTC ({}) cannot compile for {}: install a ROCm that does. It "
                            "knows {}",
                            version(), arch, fmt::join(archs, ", ")));
  }
  return {.version = version(),
          .options = {"--gpu-architecture=" + arch, "-std=c++17", "-O3", "-ffp-contract=off"},
          .intrinsics = kIntrinsics};
}

}  // namespace riffle::rocm
