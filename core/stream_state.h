// All that the core keeps for one stream.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/device_state.h"

namespace riffle::detail {

class StreamState {
 public:
  // Makes a stream of its own unless it is given the caller's.
  StreamState(std::shared_ptr<DeviceState> device, std::optional<riffle_stream> native);
  StreamState(const StreamState&) = delete;
  StreamState& operator=(const StreamState&) = delete;
  ~StreamState();

  const std::shared_ptr<DeviceState>& device() const { return device_; }
  riffle_stream native() const { return native_; }
  User user() const { return user_; }

  // Held for each call into the plugin, and for the methods below.
  [[nodiscard]] std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

  // Points the call at this stream's pooled scratch and state, grown if need be.
  void lend_workspace(const riffle_workspace& needs, riffle_call& call);
  // Makes the next call start from zeroed state, after one that did not run to its end.
  void discard_state() { release(direct_.state); }
  riffle_fault* fault();

  void fill(void* to, std::uint8_t byte, std::size_t bytes);
  void wait_until_idle();
  // Throws the fault that finished work recorded, if any, and clears it.
  void raise_fault();

 private:
  struct Workspace {
    Block scratch;
    Block state;
  };

  bool capturing() const;
  Workspace& captured_workspace(const riffle_workspace& needs);
  void release(Block& block);

  std::shared_ptr<DeviceState> device_;
  riffle_stream native_ = nullptr;
  bool owned_;
  User user_ = kNoUser;
  User pinned_user_ = kNoUser;
  std::mutex mutex_;
  Workspace direct_;
  std::vector<Workspace> captured_;  // Graphs point into these, so they last as long as the stream.
  Block fault_;
};

}  // namespace riffle::detail
