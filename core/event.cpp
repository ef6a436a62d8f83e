#include <chrono>

#include "core/access.h"
#include "core/fail.h"
#include "core/stream_state.h"
#include "riffle/stream.h"

namespace riffle {

// The plugin's event or, where work is not queued, a reading of the clock.
class detail::EventState {
 public:
  explicit EventState(const StreamState& stream) : device(stream.device()) {
    if (device->queued()) {
      device->call(&riffle_plugin::event_record, stream.native(), &handle);
    } else {
      time = std::chrono::steady_clock::now();
    }
  }
  EventState(const EventState&) = delete;
  EventState& operator=(const EventState&) = delete;
  ~EventState() {
    if (device->queued()) device->plugin().event_destroy(device->handle(), handle);
  }

  std::shared_ptr<DeviceState> device;
  riffle_event* handle = nullptr;
  std::chrono::steady_clock::time_point time;
};

void Event::synchronize() const {
  const detail::DeviceState& device = *state_->device;
  if (device.queued()) device.call(&riffle_plugin::event_synchronize, state_->handle);
}

double Event::seconds_since(const Event& start) const {
  const detail::DeviceState& device = *state_->device;
  if (!device.same_as(*start.state_->device)) {
    detail::refuse("events of {} and {} cannot be compared", start.state_->device->info().id,
                   device.info().id);
  }
  if (!device.queued()) {
    return std::chrono::duration<double>(state_->time - start.state_->time).count();
  }
  start.synchronize();
  synchronize();
  double seconds = 0;
  device.call(&riffle_plugin::event_seconds, start.state_->handle, state_->handle, &seconds);
  return seconds;
}

Event Stream::record() const {
  const auto lock = state_->lock();
  return detail::Access::wrap<Event>(std::make_shared<detail::EventState>(*state_));
}

void Stream::wait(const Event& event) const {
  const detail::EventState& other = *detail::Access::state(event);
  const detail::DeviceState& device = *state_->device();
  if (device.queued() && device.same_as(*other.device)) {
    const auto lock = state_->lock();
    device.call(&riffle_plugin::stream_wait, state_->native(), other.handle);
  } else {
    event.synchronize();
  }
}

}  // namespace riffle
