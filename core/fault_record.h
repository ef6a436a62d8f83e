// Where kernels report what only the data reveals.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/memory_pool.h"

namespace riffle::detail {

// One riffle_fault, in pinned memory.
class FaultRecord {
 public:
  using Log = std::function<void(std::string_view)>;

  FaultRecord(const PluginDevice& device, MemoryPool& pinned, const Log& log);
  FaultRecord(const FaultRecord&) = delete;
  FaultRecord& operator=(const FaultRecord&) = delete;
  // Warns of a fault that nobody has been told of.
  ~FaultRecord();

  riffle_fault* get() const { return static_cast<riffle_fault*>(block_.data); }

  // Says that the work that might write the record has ended, which spares the destructor a wait.
  void retire() { retired_ = true; }

  // Once the stream is idle: throws the fault, if there is one, and clears it.
  void raise();

 private:
  std::optional<std::string> take();

  const PluginDevice& device_;
  MemoryPool& pinned_;
  const Log& log_;
  Block block_;
  bool retired_ = false;
};

}  // namespace riffle::detail
