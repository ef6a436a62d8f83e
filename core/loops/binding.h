// Gives each loop of a nest its place on a device, and refuses what no device could run.
#pragma once

#include <string>
#include <vector>

#include "core/config/config.h"
#include "core/loops/nest.h"
#include "riffle/plugin_loops.h"

namespace riffle::detail {

class Binding {
 public:
  // `nest` and `device` must outlive it.
  Binding(const NestShape& nest, const DeviceInfo& device, const Config& config);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  // It points into this object.
  riffle_nest abi() const;
  // Each loop's schedule, and where that came from.
  std::vector<Explanation::Setting> settings() const;

 private:
  struct Choice {
    Schedule schedule;
    std::string origin;  // Empty for the code's own.
    std::string label;
  };
  // How far in a loop lies: between kernels, among those that span a kernel's grid, or in a block.
  enum class Zone { host, grid, block };
  // The enclosing loop that is bound to each Scope, if any.
  using Holders = std::array<const Choice*, kScopeNames.size()>;

  void choose_schedules(const Config& config);
  void bind(std::size_t at, Zone zone, Holders holders);
  void bind_scope(std::size_t at, Scope scope, Zone zone, Holders& holders);
  void bind_dimension(std::size_t at, const GpuSchedule& gpu, Zone zone, Holders& holders);
  void hold(std::size_t at, Scope scope, Holders& holders) const;
  bool encloses_parallel_loop(std::size_t at) const;

  const NestShape& nest_;
  const DeviceInfo& device_;
  std::vector<Choice> choices_;
  std::vector<riffle_node> nodes_;
};

}  // namespace riffle::detail
