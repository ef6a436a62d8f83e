// One block of a pool, cut into buffers.
#pragma once

#include "core/memory_pool.h"
#include "riffle/device.h"

namespace riffle::detail {

// Any streams may use it, and all their work on it must have ended before it goes.
class Arena {
 public:
  // What `take` may skip to align a buffer.
  static constexpr std::int64_t kAlignment = 256;

  Arena(Device device, MemoryPool& pool, std::int64_t bytes);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  Buffer take(Type type, std::int64_t count);

 private:
  Device device_;
  MemoryPool& pool_;
  Block block_;
  Buffer bytes_;
  std::int64_t used_ = 0;
};

}  // namespace riffle::detail
