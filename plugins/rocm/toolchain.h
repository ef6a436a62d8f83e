// What hipRTC needs in order to compile for one architecture.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riffle::rocm {

struct Toolchain {
  std::string version;
  std::vector<std::string> options;
  std::string_view intrinsics;
};

// Throws ErrorCode::no_device if the installed compiler does not know the architecture.
Toolchain toolchain_for(const std::string& arch);

}  // namespace riffle::rocm
