// The streams over which a cudastream loop spreads.
#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "plugins/gpu/device.h"

namespace riffle::gpu {

class SideStreams {
 public:
  // A GPU has this many queues for work by default.
  static constexpr std::int64_t kMost = 8;
  using Work = std::function<void(std::span<const riffle_stream>)>;

  explicit SideStreams(Device& device) : device_(device) {}
  SideStreams(const SideStreams&) = delete;
  SideStreams& operator=(const SideStreams&) = delete;
  ~SideStreams();

  // What `work` queues on `count` streams, at most kMost, follows the earlier work of `caller` and
  // precedes its later work, even if `work` throws.
  void spread(riffle_stream caller, std::size_t count, const Work& work);

 private:
  struct Set {
    std::vector<riffle_stream> streams;
    // The last user. One handle may mean another stream on each thread.
    riffle_stream caller = nullptr;
    std::thread::id thread = {};
  };

  Set& set_for(riffle_stream caller);
  void order(riffle_stream earlier, std::span<const riffle_stream> later);

  Device& device_;
  std::mutex mutex_;
  std::vector<Set> sets_;
};

}  // namespace riffle::gpu
