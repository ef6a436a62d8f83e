// What a Buffer and its copies share.
#pragma once

#include <atomic>
#include <memory>

#include "core/device_state.h"

namespace riffle::detail {

class Memory {
 public:
  // The caller's own.
  Memory(std::shared_ptr<DeviceState> device, bool writable)
      : device_(std::move(device)), writable_(writable) {}
  // A block from the pool.
  Memory(std::shared_ptr<DeviceState> device, User stream, std::size_t bytes)
      : device_(std::move(device)), block_(device_->pool().take(stream, bytes)), user_(stream) {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() {
    if (block_.data != nullptr) device_->pool().give_back(user_, block_);
  }

  const DeviceState& device() const { return *device_; }
  void* data() const { return block_.data; }
  bool writable() const { return writable_; }

  // Once a second stream has used a block, the first one's order no longer makes its reuse safe.
  void note_use(const DeviceState& device, User stream) {
    if (&device != device_.get() || user_.load(std::memory_order_relaxed) != stream) {
      user_.store(kUnknownUsers, std::memory_order_relaxed);
    }
  }

 private:
  std::shared_ptr<DeviceState> device_;
  Block block_;
  std::atomic<User> user_ = kUnknownUsers;
  bool writable_ = true;
};

// The size of `count` items; refuses a count that is negative or past any address space.
std::size_t checked_bytes(Type type, std::int64_t count);

void check_alignment(const void* data, Type type);

}  // namespace riffle::detail
