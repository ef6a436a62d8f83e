#include "core/memory_pool.h"

#include <bit>

#include "core/fail.h"

namespace riffle::detail {
namespace {

constexpr std::size_t kLeastBytes = 256;
constexpr std::size_t kCoarsestStep = std::size_t{32} << 20;
constexpr std::size_t kMostStrandedBytes = std::size_t{256} << 20;
constexpr std::size_t kMostBlocks = 4096;

// Eight classes to each doubling, so that similar requests share blocks and waste little.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::clamp(std::bit_floor(bytes) / 8, kLeastBytes, kCoarsestStep);
  return (std::max<std::size_t>(bytes, 1) + step - 1) / step * step;
}

}  // namespace

User MemoryPool::add_stream() {
  const std::lock_guard lock(mutex_);
  streams_.insert(++last_stream_);
  return last_stream_;
}

void MemoryPool::remove_stream(User stream, bool idle) {
  const std::lock_guard lock(mutex_);
  streams_.erase(stream);
  for (auto at = shelf_.lower_bound({stream, 0});
       at != shelf_.end() && at->first.first == stream;) {
    const Block block{at->second, at->first.second};
    at = shelf_.erase(at);
    shelved_bytes_ -= block.bytes;
    shelve(idle ? kNoUser : kUnknownUsers, block);
  }
}

Block MemoryPool::take_pooled(User stream, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  Block block{reuse(stream, size_class(bytes)), size_class(bytes)};
  if (block.data == nullptr) block.data = reuse(kNoUser, block.bytes);
  return block;
}

Block MemoryPool::take(User stream, std::size_t bytes) {
  Block block = take_pooled(stream, bytes);
  if (block.data != nullptr) return block;
  shed();

  const auto allocate = [&] {
    return device_.plugin().allocate(device_.handle(), kind_, block.bytes, &block.data);
  };
  riffle_status status = allocate();
  if (status == RIFFLE_OUT_OF_MEMORY) {
    trim();
    status = allocate();
  }
  if (status == RIFFLE_OUT_OF_MEMORY) {
    fail(ErrorCode::out_of_memory,
         "{} is out of memory: {} bytes were asked for, of {} in all ({})", device_.info().id,
         bytes, device_.info().memory_bytes, device_.plugin().last_error());
  }
  device_.check(status);
  return block;
}

void MemoryPool::give_back(User user, Block block) noexcept {
  {
    const std::lock_guard lock(mutex_);
    if (!device_.queued()) {
      user = kNoUser;
    } else if (user != kNoUser && !streams_.contains(user)) {
      user = kUnknownUsers;
    }
    shelve(user, block);
  }
  if (!device_.queued()) shed();
}

void MemoryPool::shed() noexcept {
  std::unique_lock lock(mutex_);
  if (!overfull()) return;
  lock.unlock();
  trim();
}

void MemoryPool::trim() noexcept {
  Shelf blocks;
  {
    const std::lock_guard lock(mutex_);
    blocks.swap(shelf_);
    shelved_bytes_ = stranded_bytes_ = 0;
  }
  if (blocks.empty()) return;
  // A failure means that the device is lost, which its next call reports.
  static_cast<void>(device_.wait_until_idle());
  for (const auto& [key, data] : blocks) device_.plugin().deallocate(device_.handle(), kind_, data);
}

void* MemoryPool::reuse(User user, std::size_t bytes) {
  const auto node = shelf_.extract({user, bytes});
  if (node.empty()) return nullptr;
  shelved_bytes_ -= bytes;
  return node.mapped();
}

void MemoryPool::shelve(User user, Block block) {
  shelf_.emplace(std::pair(user, block.bytes), block.data);
  shelved_bytes_ += block.bytes;
  if (user == kUnknownUsers) stranded_bytes_ += block.bytes;
}

bool MemoryPool::overfull() const {
  return shelf_.size() > kMostBlocks || stranded_bytes_ > kMostStrandedBytes ||
         shelved_bytes_ > static_cast<std::size_t>(device_.info().memory_bytes) / 8;
}

}  // namespace riffle::detail
