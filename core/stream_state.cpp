#include "core/stream_state.h"

#include <utility>

#include "core/fail.h"

namespace riffle::detail {
namespace {

std::string describe(const riffle_fault& fault) {
  if (fault.kind == RIFFLE_FAULT_BAD_BUCKET) {
    return fmt::format("row {} has the bucket id {}, but the ids of {} buckets run from 0 to {}",
                       fault.values[0], fault.values[1], fault.values[2], fault.values[2] - 1);
  }
  if (fault.kind == RIFFLE_FAULT_BAD_ROW) {
    return fmt::format("the row number at place {} is {}, but the table has {} rows",
                       fault.values[0], fault.values[1], fault.values[2]);
  }
  const char* output = fault.kind == RIFFLE_FAULT_REJECTED_OVERFLOW ? "rejected" : "selected";
  return fmt::format(
      "the output for the {} rows is too small: it holds {} rows and needs {}; size it with count",
      output, fault.values[1], fault.values[0]);
}

}  // namespace

StreamState::StreamState(std::shared_ptr<DeviceState> device, std::optional<riffle_stream> native)
    : device_(std::move(device)), native_(native.value_or(nullptr)), owned_(!native) {
  device_->require_hardware();
  if (owned_ && device_->queued()) device_->call(&riffle_plugin::stream_create, &native_);
  user_ = device_->pool().add_stream();
  pinned_user_ = device_->pinned_pool().add_stream();
}

StreamState::~StreamState() {
  // The caller's stream may be gone already, so it is not touched.
  bool idle = !device_->queued();
  if (owned_ && device_->queued()) {
    // This fails at exit if the driver has shut down, and has taken its pinned memory with it.
    idle = device_->plugin().stream_synchronize(device_->handle(), native_) == RIFFLE_OK;
    device_->plugin().stream_destroy(device_->handle(), native_);
  }
  if (const auto* fault = static_cast<riffle_fault*>(fault_.data)) {
    if (idle && fault->kind != RIFFLE_FAULT_NONE) {
      device_->environment().log("warning: a stream ended with a fault: " + describe(*fault));
    }
    device_->pinned_pool().give_back(pinned_user_, fault_);
  }
  captured_.push_back(direct_);
  for (Workspace& workspace : captured_) {
    release(workspace.scratch);
    release(workspace.state);
  }
  device_->pool().remove_stream(user_, idle);
  device_->pinned_pool().remove_stream(pinned_user_, idle);
}

void StreamState::lend_workspace(const riffle_workspace& needs, riffle_call& call) {
  const bool captured = capturing();
  if (!captured && direct_.scratch.bytes < needs.scratch_bytes) {
    release(direct_.scratch);
    direct_.scratch = device_->pool().take(user_, needs.scratch_bytes);
  }
  if (!captured && direct_.state.bytes < needs.state_bytes) {
    release(direct_.state);
    direct_.state = device_->pool().take(user_, needs.state_bytes);
    fill(direct_.state.data, 0, direct_.state.bytes);
  }
  const Workspace& workspace = captured ? captured_workspace(needs) : direct_;
  call.scratch = workspace.scratch.data;
  call.state = workspace.state.data;
  call.state_bytes = workspace.state.bytes;
}

bool StreamState::capturing() const {
  const auto ask = device_->plugin().stream_capturing;
  return ask != nullptr && ask(device_->handle(), native_) != 0;
}

// Nothing can be allocated during a capture, so graphs take over what earlier calls warmed up.
StreamState::Workspace& StreamState::captured_workspace(const riffle_workspace& needs) {
  const auto serves = [&](const Workspace& workspace) {
    return workspace.scratch.bytes >= needs.scratch_bytes &&
           workspace.state.bytes >= needs.state_bytes;
  };
  if (!captured_.empty() && serves(captured_.back())) return captured_.back();
  if (!serves(direct_)) {
    refuse("this call cannot be captured yet: make it once on this stream before the capture");
  }
  return captured_.emplace_back(std::exchange(direct_, {}));
}

riffle_fault* StreamState::fault() {
  if (fault_.data == nullptr) {
    fault_ = device_->pinned_pool().take(pinned_user_, sizeof(riffle_fault));
    new (fault_.data) riffle_fault{sizeof(riffle_fault), RIFFLE_FAULT_NONE, {}};
  }
  return static_cast<riffle_fault*>(fault_.data);
}

void StreamState::fill(void* to, std::uint8_t byte, std::size_t bytes) {
  if (bytes != 0) device_->call(&riffle_plugin::fill, native_, to, byte, bytes);
}

void StreamState::wait_until_idle() {
  if (device_->queued()) device_->call(&riffle_plugin::stream_synchronize, native_);
}

void StreamState::raise_fault() {
  auto* fault = static_cast<riffle_fault*>(fault_.data);
  if (fault == nullptr || fault->kind == RIFFLE_FAULT_NONE) return;
  const std::string message = describe(*fault);
  fault->kind = RIFFLE_FAULT_NONE;
  throw Error(ErrorCode::invalid_argument, message);
}

void StreamState::release(Block& block) {
  if (block.data != nullptr) device_->pool().give_back(user_, std::exchange(block, {}));
}

}  // namespace riffle::detail
