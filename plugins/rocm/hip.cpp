#include "plugins/rocm/hip.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>

namespace riffle::rocm {
namespace {

// HIP's state is in static objects, and a caller's static buffer may be destroyed after them.
std::atomic<bool> shut_down = false;

}  // namespace

int count_devices() {
  int count = 0;
  const hipError_t result = hipGetDeviceCount(&count);
  if (failed(result)) {
    throw Error(ErrorCode::no_device,
                result == hipErrorNoDevice
                    ? "HIP found no AMD GPU"
                    : fmt::format("HIP did not start: {}", hipGetErrorString(result)));
  }
  // Registered after the runtime's own handlers, so it runs before them.
  [[maybe_unused]] static const int registered = std::atexit([] { shut_down = true; });
  return count;
}

bool failed(hipError_t result) noexcept {
  if (result != hipSuccess) static_cast<void>(hipGetLastError());
  return result != hipSuccess;
}

void check(hipError_t result, const char* call) {
  if (!failed(result)) return;
  throw Error(result == hipErrorOutOfMemory ? ErrorCode::out_of_memory : ErrorCode::device_failed,
              fmt::format("{} failed: {}", call, hipGetErrorString(result)));
}

DeviceScope::DeviceScope(int ordinal) : ordinal_(ordinal) {
  if (shut_down) throw Error(ErrorCode::device_failed, "HIP has shut down: the process is exiting");
  RIFFLE_HIP(hipGetDevice, &callers_);
  // Even if it is current already: a new thread has a device's number, but not yet its context.
  RIFFLE_HIP(hipSetDevice, ordinal);
}

DeviceScope::~DeviceScope() {
  if (callers_ != ordinal_) failed(hipSetDevice(callers_));
}

}  // namespace riffle::rocm
