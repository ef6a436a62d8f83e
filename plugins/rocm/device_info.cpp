#include "plugins/rocm/device_info.h"

#include <fmt/format.h>

#include <algorithm>

#include "plugins/common/backend.h"
#include "plugins/rocm/hip.h"

namespace riffle::rocm {
namespace {

constexpr std::size_t kKibibyte = 1024;

riffle_device_info convert(const hipDeviceProp_t& device) {
  riffle_device_info info{};
  info.size = sizeof info;
  plugin::set_text(info.name, device.name);
  // Features follow the name: "gfx90a:sramecc+:xnack-". Code that names none runs with any.
  const std::string_view target = device.gcnArchName;
  plugin::set_text(info.arch, target.substr(0, target.find(':')));
  info.memory_bytes = static_cast<std::int64_t>(device.totalGlobalMem);
  for (int axis = 0; axis < 3; ++axis) {
    info.max_block[axis] = device.maxThreadsDim[axis];
    // The hardware counts an axis in threads, in 32 bits. This limit holds for any block.
    info.max_grid[axis] =
        std::min<std::int64_t>(device.maxGridSize[axis], UINT32_MAX / info.max_block[axis]);
  }
  info.default_block[0] = 64;
  info.default_block[1] = 8;
  info.default_block[2] = 4;
  info.multiprocessors = device.multiProcessorCount;
  info.threads_per_multiprocessor = device.maxThreadsPerMultiProcessor;
  info.threads_per_block = device.maxThreadsPerBlock;
  info.wave_width = device.warpSize;
  info.shared_bytes_per_block = static_cast<std::int64_t>(device.sharedMemPerBlock);
  // HIP's own figure for a multiprocessor is, in some releases, that of the whole device.
  info.shared_bytes_per_multiprocessor = info.shared_bytes_per_block;
  // On RDNA a multiprocessor is a workgroup processor: two compute units, which share their LDS.
  if (Arch::parse(info.arch).value_or(Arch{}).rdna()) info.shared_bytes_per_multiprocessor *= 2;
  info.l2_bytes = device.l2CacheSize;
  return info;
}

}  // namespace

riffle_device_info query_info(int ordinal) {
  hipDeviceProp_t device{};
  RIFFLE_HIP(hipGetDeviceProperties, &device, ordinal);
  return convert(device);
}

riffle_device_info stand_in_info(Arch arch) {
  hipDeviceProp_t device{};
  plugin::set_text(device.gcnArchName, fmt::format("gfx{:x}", arch.number));
  plugin::set_text(device.name, fmt::format("stand-in for gfx{:x}", arch.number));
  std::ranges::fill(device.maxGridSize, INT32_MAX);
  std::ranges::fill(device.maxThreadsDim, 1024);
  device.multiProcessorCount = 1;
  device.maxThreadsPerMultiProcessor = 2048;
  device.maxThreadsPerBlock = 1024;
  device.warpSize = arch.rdna() ? 32 : 64;
  device.sharedMemPerBlock = (arch.number == 0x950 ? 160 : 64) * kKibibyte;
  return convert(device);
}

}  // namespace riffle::rocm
