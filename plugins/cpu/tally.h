// The running count of selected rows over a call's blocks, which threads build together.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "plugins/cpu/spin.h"

namespace riffle::cpu {

class Tally {
 public:
  // One word for each block, with any contents.
  explicit Tally(std::span<std::uint64_t> states) : states_(states) {
    std::ranges::fill(states_, kUnknown);
  }

  void publish(std::size_t block, std::size_t count) { store(block, count, kOwn); }

  // Returns the count of all the blocks before a published one, waiting for any that has not been
  // published. It needs only their own counts, so no block waits for another's look back.
  std::size_t look_back(std::size_t block) {
    std::size_t sum = 0;
    for (std::size_t earlier = block; earlier-- > 0;) {
      const std::uint64_t state = await(earlier);
      sum += state / kStatuses;
      if (state % kStatuses == kRunning) break;
    }
    store(block, sum + load(block) / kStatuses, kRunning);
    return sum;
  }

  // The count of the first `blocks` blocks, the last of which has looked back.
  std::size_t before(std::size_t blocks) const {
    return blocks == 0 ? 0 : load(blocks - 1) / kStatuses;
  }

 private:
  // A state is a count times kStatuses, plus what it counts.
  enum Status : std::uint64_t { kUnknown, kOwn, kRunning, kStatuses = 4 };

  std::uint64_t load(std::size_t block) const {
    return std::atomic_ref(states_[block]).load(std::memory_order_relaxed);
  }

  void store(std::size_t block, std::size_t count, Status status) {
    std::atomic_ref(states_[block]).store(count * kStatuses + status, std::memory_order_relaxed);
  }

  std::uint64_t await(std::size_t block) const {
    spin_until([&] { return load(block) != kUnknown; });
    return load(block);
  }

  std::span<std::uint64_t> states_;
};

}  // namespace riffle::cpu
