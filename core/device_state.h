// All that the core keeps for one device.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/environment.h"
#include "core/fault_record.h"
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

  // A stream's record belongs to its native handle, so every Stream that wraps it sees its faults,
  // even one made after the Stream that made the call has gone. Null if it has none and not
  // `create`.
  std::shared_ptr<FaultRecord> fault_record(const void* stream, bool create);
  void forget_fault_record(const void* stream);

 private:
  std::shared_ptr<Environment> environment_;
  PlanCache plans_;
  MemoryPool pool_{*this, RIFFLE_MEMORY_DEVICE};
  MemoryPool pinned_pool_{*this, RIFFLE_MEMORY_PINNED};
  std::mutex mutex_;
  std::map<const void*, std::shared_ptr<FaultRecord>> fault_records_;
};

}  // namespace riffle::detail
