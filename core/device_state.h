// All that the core keeps for one device.
#pragma once

#include <memory>

#include "core/environment.h"
#include "core/memory_pool.h"
#include "core/plan_cache.h"
#include "core/plugin_device.h"

namespace riffle::detail {

class DeviceState : public PluginDevice {
 public:
  DeviceState(std::shared_ptr<Environment> environment, const std::string& backend,
              const riffle_plugin& plugin, const DeviceAddress& address);

  const Environment& environment() const { return *environment_; }
  PlanCache& plans() { return plans_; }
  MemoryPool& pool() { return pool_; }
  MemoryPool& pinned_pool() { return pinned_pool_; }

 private:
  std::shared_ptr<Environment> environment_;
  PlanCache plans_;
  MemoryPool pool_{*this, RIFFLE_MEMORY_DEVICE};
  MemoryPool pinned_pool_{*this, RIFFLE_MEMORY_PINNED};
};

}  // namespace riffle::detail
