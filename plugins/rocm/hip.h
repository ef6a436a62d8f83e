// Calling the HIP runtime without disturbing a caller who uses it too.
#pragma once

#include <hip/hip_runtime_api.h>

#include "riffle/error.h"

namespace riffle::rocm {

// Starts the runtime. Throws ErrorCode::no_device if it finds no GPU.
int count_devices();

// Whether `result` is an error. It is then taken out of the thread's hipGetLastError.
bool failed(hipError_t result) noexcept;

void check(hipError_t result, const char* call);

#define RIFFLE_HIP(name, ...) ::riffle::rocm::check(name(__VA_ARGS__), #name)

// Makes a device the thread's current one, and then restores the caller's.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int ordinal_;
  int callers_ = 0;
};

// Gives a handle back. That fails only if the device or the runtime has gone, and the handle too.
template <class Call>
bool release(int ordinal, const Call& call) noexcept {
  try {
    const DeviceScope scope(ordinal);
    return !failed(call());
  } catch (const Error&) {
    return false;
  }
}

}  // namespace riffle::rocm
