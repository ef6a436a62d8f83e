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
  release(scratch_);
  release(state_);
  device_->pool().remove_stream(user_, idle);
  device_->pinned_pool().remove_stream(pinned_user_, idle);
}

void StreamState::lend_workspace(const riffle_workspace& needs, riffle_call& call) {
  if (scratch_.bytes < needs.scratch_bytes) {
    release(scratch_);
    scratch_ = device_->pool().take(user_, needs.scratch_bytes);
  }
  if (state_.bytes < needs.state_bytes) {
    release(state_);
    state_ = device_->pool().take(user_, needs.state_bytes);
    fill(state_.data, 0, state_.bytes);
  }
  call.scratch = scratch_.data;
  call.state = state_.data;
  call.state_bytes = state_.bytes;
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
