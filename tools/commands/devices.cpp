#include <fmt/format.h>

#include "tools/commands/commands.h"
#include "tools/report.h"

namespace riffle::cli {
namespace {

void add_device(Report& report, const DeviceInfo& info) {
  report.json["devices"].push_back({
      {"id", info.id},
      {"backend", info.backend},
      {"name", info.name},
      {"arch", info.arch},
      {"memory_bytes", info.memory_bytes},
      {"host_memory", info.host_memory},
      {"multiprocessors", info.multiprocessors},
      {"threads_per_multiprocessor", info.threads_per_multiprocessor},
      {"threads_per_block", info.threads_per_block},
      {"wave_width", info.wave_width},
      {"shared_bytes_per_block", info.shared_bytes_per_block},
      {"shared_bytes_per_multiprocessor", info.shared_bytes_per_multiprocessor},
      {"l2_bytes", info.l2_bytes},
      {"max_grid", info.max_grid},
      {"max_block", info.max_block},
      {"default_block", info.default_block},
  });

  const auto triple = [](const auto& sizes) { return fmt::format("{}", fmt::join(sizes, " x ")); };
  const auto each = [](const auto& block, const auto& multiprocessor) {
    return fmt::format("{} a block, {} a multiprocessor", block, multiprocessor);
  };
  report.line(info.id, fmt::format("{} ({})", info.name, info.arch));
  report.line("  memory", format_bytes(info.memory_bytes));
  report.line("  multiprocessors", std::to_string(info.multiprocessors));
  report.line("  threads", each(info.threads_per_block, info.threads_per_multiprocessor));
  report.line("  wave width", std::to_string(info.wave_width));
  report.line("  shared memory", each(format_bytes(info.shared_bytes_per_block),
                                      format_bytes(info.shared_bytes_per_multiprocessor)));
  report.line("  L2", format_bytes(info.l2_bytes));
  report.line("  max grid", triple(info.max_grid));
  report.line("  max block", triple(info.max_block));
  report.line("  default block", triple(info.default_block));
}

void add_backend(Report& report, const BackendStatus& backend) {
  report.json["backends"].push_back({{"name", backend.name},
                                     {"plugin", backend.plugin.string()},
                                     {"loaded", backend.loaded},
                                     {"problem", backend.problem}});
  for (const Device& device : backend.devices) add_device(report, device.info());
  if (backend.devices.empty()) {
    report.line(backend.name, (backend.loaded ? "no device: " : "not loaded: ") + backend.problem);
  }
}

}  // namespace

void run_devices(const Common& common) {
  Report report;
  report.json = {{"devices", Json::array()}, {"backends", Json::array()}};
  if (common.device_name) {
    add_device(report, common.device().info());
  } else {
    for (const BackendStatus& backend : common.runtime().backends()) add_backend(report, backend);
  }
  report.print(common.json);
}

}  // namespace riffle::cli
