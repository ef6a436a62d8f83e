#include "tests/host/meter.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/access.h"
#include "core/device_state.h"

namespace riffle::test {
namespace {

// Global, since the plugin's functions take no context.
struct Readings {
  riffle_plugin real{};
  std::int64_t free = 0;
  std::map<const char*, std::int64_t> blocks = {};
  std::int64_t held = 0;
  std::int64_t peak = 0;
  std::int64_t uploaded = 0;
  std::int64_t downloaded = 0;

  bool on_device(const void* address) const {
    const auto* byte = static_cast<const char*>(address);
    return std::ranges::any_of(blocks, [&](const auto& block) {
      return block.first <= byte && byte < block.first + block.second;
    });
  }
} readings;
std::mutex mutex;

riffle_status allocate(riffle_device* device, std::uint32_t kind, std::size_t bytes,
                       void** memory) {
  if (kind != RIFFLE_MEMORY_DEVICE) return readings.real.allocate(device, kind, bytes, memory);
  const std::lock_guard lock(mutex);
  const auto size = static_cast<std::int64_t>(bytes);
  if (size > readings.free - readings.held) return RIFFLE_OUT_OF_MEMORY;
  const riffle_status status = readings.real.allocate(device, kind, bytes, memory);
  if (status == RIFFLE_OK) {
    readings.blocks[static_cast<const char*>(*memory)] = size;
    readings.peak = std::max(readings.peak, readings.held += size);
  }
  return status;
}

void deallocate(riffle_device* device, std::uint32_t kind, void* memory) {
  const std::lock_guard lock(mutex);
  if (const auto block = readings.blocks.extract(static_cast<const char*>(memory))) {
    readings.held -= block.mapped();
  }
  readings.real.deallocate(device, kind, memory);
}

riffle_status copy(riffle_device* device, riffle_stream stream, void* to, const void* from,
                   std::size_t bytes) {
  {
    const std::lock_guard lock(mutex);
    if (readings.on_device(to)) readings.uploaded += static_cast<std::int64_t>(bytes);
    if (readings.on_device(from)) readings.downloaded += static_cast<std::int64_t>(bytes);
  }
  return readings.real.copy(device, stream, to, from, bytes);
}

// The core's own copy of the plugin's table.
riffle_plugin& table_of(const Device& device) {
  return const_cast<riffle_plugin&>(detail::Access::state(device)->plugin());
}

bool& host_memory_of(const Device& device) { return const_cast<bool&>(device.info().host_memory); }

}  // namespace

Meter::Meter(Device device, std::int64_t free_bytes)
    : device_(std::move(device)), host_memory_(std::exchange(host_memory_of(device_), false)) {
  device_.trim();
  riffle_plugin& table = table_of(device_);
  readings = {.real = table, .free = free_bytes};
  table.allocate = allocate;
  table.deallocate = deallocate;
  table.copy = copy;
}

Meter::~Meter() {
  table_of(device_) = readings.real;
  host_memory_of(device_) = host_memory_;
}

std::int64_t Meter::peak_bytes() const { return readings.peak; }
std::int64_t Meter::uploaded_bytes() const { return readings.uploaded; }
std::int64_t Meter::downloaded_bytes() const { return readings.downloaded; }

}  // namespace riffle::test
