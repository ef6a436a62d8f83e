// Reuse of a device's memory, in stream order, with no call into the driver.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>

#include "core/plugin_device.h"

namespace riffle::detail {

// Who may still have work queued on a block: one stream, by its number, or one of these.
using User = std::uint64_t;
inline constexpr User kNoUser = 0;
inline constexpr User kUnknownUsers = 1;

struct Block {
  void* data = nullptr;
  std::size_t bytes = 0;
};

// A dropped block goes to its stream's next allocation at once, and to others only when its work is
// known to have ended. Dropping one never waits for a device. Instead the pool is emptied, if it
// holds over an eighth of the device's memory, when a caller allocates anew or has waited anyway.
class MemoryPool {
 public:
  MemoryPool(const PluginDevice& device, std::uint32_t kind) : device_(device), kind_(kind) {}
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool() { trim(); }

  User add_stream();
  // `idle` says that the stream's work has ended.
  void remove_stream(User stream, bool idle);

  Block take(User stream, std::size_t bytes);
  // The same, from the pool alone; the block is null if it has none.
  Block take_pooled(User stream, std::size_t bytes);
  void give_back(User user, Block block) noexcept;
  // Waits for the device, and frees every block that was given back.
  void trim() noexcept;
  // The same, if the pool holds too much.
  void shed() noexcept;

 private:
  using Shelf = std::multimap<std::pair<User, std::size_t>, void*>;

  void* reuse(User user, std::size_t bytes);
  void shelve(User user, Block block);
  bool overfull() const;

  const PluginDevice& device_;
  std::uint32_t kind_;
  std::mutex mutex_;
  Shelf shelf_;
  std::set<User> streams_;
  User last_stream_ = kUnknownUsers;
  std::size_t shelved_bytes_ = 0;
  std::size_t stranded_bytes_ = 0;  // Of unknown users, so only a trim recovers them.
};

}  // namespace riffle::detail
