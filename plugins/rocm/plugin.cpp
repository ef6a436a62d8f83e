// The rocm plugin's entry point.
#include <fmt/format.h>

#include "plugins/rocm/compiler.h"
#include "plugins/rocm/device.h"
#include "plugins/rocm/device_info.h"
#include "plugins/rocm/hip.h"

namespace riffle::rocm {
namespace {

std::unique_ptr<plugin::Device> open_target(const std::string& name) {
  const std::optional<Arch> arch = Arch::parse(name);
  if (!arch) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("'{}' is neither an ordinal nor an architecture such as gfx90a", name));
  }
  return gpu::make_stand_in(stand_in_info(*arch), make_compiler(name));
}

std::int32_t arch_distance(const char* device_arch, const char* table_arch) {
  const std::optional<Arch> device = Arch::parse(device_arch);
  const std::optional<Arch> table = Arch::parse(table_arch);
  return device && table && device->rdna() == table->rdna() ? device->number - table->number : -1;
}

}  // namespace
}  // namespace riffle::rocm

const riffle_plugin* riffle_plugin_entry() {
  using namespace riffle;
  return plugin::make_table({
      .knobs = gpu::knobs(),
      .queued = true,
      .count = rocm::count_devices,
      .open = rocm::open_device,
      .open_target = rocm::open_target,
      .arch_distance = rocm::arch_distance,
  });
}
