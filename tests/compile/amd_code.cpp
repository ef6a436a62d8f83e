#include "tests/compile/amd_code.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "tests/support/environment.h"

namespace riffle::test {
namespace {

using Fields = std::map<std::string, std::string>;

// The metadata of each kernel, by name.
void read_notes(const std::string& code, std::map<std::string, Fields>& kernels) {
  const std::string stem = fmt::format("{}riffle-{}", testing::TempDir(), getpid());
  std::ofstream(stem + ".co", std::ios::binary) << code;
  const ScopedVariable variable("STEM", stem);
  const int status = std::system(R"("${READELF:-llvm-readelf}" --notes "$STEM.co" >"$STEM.txt")");
  std::ifstream notes(stem + ".txt");
  std::filesystem::remove(stem + ".co");
  std::filesystem::remove(stem + ".txt");
  if (status != 0) throw std::runtime_error("llvm-readelf failed");

  // A kernel's fields are sorted and indented by four. Those of its arguments lie deeper.
  Fields fields;
  for (std::string line; std::getline(notes, line);) {
    const std::size_t colon = line.find(": ");
    if (!line.starts_with("    .") || colon == std::string::npos) continue;
    const std::string key = line.substr(5, colon - 5);
    fields[key] = line.substr(line.find_first_not_of(' ', colon + 1));
    if (key == "wavefront_size") kernels[fields.at("name")] = fields;
  }
}

}  // namespace

testing::AssertionResult fits_the_hardware(const Explanation& explanation,
                                           const DeviceInfo& device) {
  std::map<std::string, Fields> kernels;
  for (const Explanation::Kernel& program : explanation.kernels) read_notes(program.code, kernels);

  std::string faults;
  for (const Explanation::Launch& launch : explanation.launches) {
    const auto number = [&](const char* key) {
      return std::stoll(kernels.at(launch.kernel).at(key));
    };
    const auto require = [&](bool holds, const std::string& fault) {
      if (!holds) faults += fmt::format("\n{} ({}) {}", launch.kernel, launch.detail, fault);
    };
    const auto spills_at_most = [&](const char* key, std::int64_t limit) {
      require(number(key) <= limit, fmt::format("spills: {} is {}", key, number(key)));
    };
    spills_at_most("private_segment_fixed_size", 0);
    spills_at_most("vgpr_spill_count", 0);
    // Scalar registers overflow into the lanes of a vector register, not into memory. One may
    // serve.
    spills_at_most("sgpr_spill_count", device.wave_width);
    const std::int64_t lds = number("group_segment_fixed_size") + launch.shared_bytes;
    require(lds <= device.shared_bytes_per_block,
            fmt::format("needs {} bytes of LDS, of {}", lds, device.shared_bytes_per_block));
    require(number("wavefront_size") == device.wave_width,
            fmt::format("has waves of {}, not {}", number("wavefront_size"), device.wave_width));
  }
  return faults.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << faults;
}

}  // namespace riffle::test
