#include "core/plugin_device.h"

#include <cstring>

#include "core/fail.h"

namespace riffle::detail {
namespace {

template <std::size_t N>
std::string text_of(const char (&field)[N]) {
  return {field, strnlen(field, N)};
}

DeviceInfo convert(const riffle_device_info& raw) {
  return {.id = {},
          .backend = {},
          .name = text_of(raw.name),
          .arch = text_of(raw.arch),
          .memory_bytes = raw.memory_bytes,
          .max_grid = std::to_array(raw.max_grid),
          .max_block = std::to_array(raw.max_block),
          .default_block = std::to_array(raw.default_block),
          .multiprocessors = raw.multiprocessors,
          .threads_per_multiprocessor = raw.threads_per_multiprocessor,
          .threads_per_block = raw.threads_per_block,
          .wave_width = raw.wave_width,
          .shared_bytes_per_block = raw.shared_bytes_per_block,
          .shared_bytes_per_multiprocessor = raw.shared_bytes_per_multiprocessor,
          .l2_bytes = raw.l2_bytes,
          .host_memory = raw.host_memory != 0};
}

}  // namespace

PluginDevice::PluginDevice(const std::string& backend, const riffle_plugin& plugin,
                           const DeviceAddress& address)
    : plugin_(plugin), stand_in_(std::holds_alternative<std::string>(address)) {
  if (stand_in_ && plugin.target_open == nullptr) {
    refuse("{} takes an ordinal after the colon, such as {}:0", backend, backend);
  }
  riffle_device_info raw{};
  raw.size = sizeof raw;
  check(stand_in_ ? plugin.target_open(std::get<std::string>(address).c_str(), &raw, &handle_)
                  : plugin.device_open(std::get<int>(address), &raw, &handle_));
  info_ = convert(raw);
  info_.backend = backend;
  info_.id = std::visit([&](const auto& at) { return fmt::format("{}:{}", backend, at); }, address);
}

void PluginDevice::require_hardware() const {
  if (stand_in_) {
    fail(ErrorCode::no_device, "{} stands in for an architecture and runs nothing: use {}:0",
         info_.id, info_.backend);
  }
}

void PluginDevice::throw_error(riffle_status status) const {
  const bool known = status >= RIFFLE_INVALID_ARGUMENT && status <= RIFFLE_DEVICE_FAILED;
  throw Error(known ? static_cast<ErrorCode>(status) : ErrorCode::device_failed,
              plugin_.last_error());
}

}  // namespace riffle::detail
