// The CUDA driver API. It is loaded at first use, so the plugin also serves machines without it.
#pragma once

#include <cuda.h>

namespace riffle::cuda {

// cuda.h maps some of these names to versioned symbols, and the macros follow it.
// clang-format off
#define RIFFLE_CUDA_FUNCTIONS(X) \
  X(cuInit) X(cuGetErrorString) X(cuDriverGetVersion) X(cuDeviceGetCount) X(cuDeviceGet) \
  X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) X(cuDevicePrimaryCtxRetain) \
  X(cuDevicePrimaryCtxRelease) X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxSynchronize) \
  X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemGetInfo) \
  X(cuPointerGetAttributes) X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuStreamCreate) \
  X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuEventCreate) \
  X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime) \
  X(cuModuleLoadData) X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernelEx) X(cuStreamIsCapturing)
// clang-format on

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define RIFFLE_DECLARE(name) decltype(&::name) name;
  RIFFLE_CUDA_FUNCTIONS(RIFFLE_DECLARE)
#undef RIFFLE_DECLARE
};

// Loads and starts the driver. Throws ErrorCode::no_device if that fails.
const Driver& driver();

[[noreturn]] void throw_error(CUresult result, const char* call);

#define RIFFLE_CUDA(name, ...)                                                \
  do {                                                                        \
    const CUresult result_ = ::riffle::cuda::driver().name(__VA_ARGS__);      \
    if (result_ != CUDA_SUCCESS) ::riffle::cuda::throw_error(result_, #name); \
  } while (false)

// Makes a context current, and then restores the caller's. It never throws: if the driver has shut
// down, the calls in its scope say so.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) noexcept : context_(context) {
    driver().cuCtxGetCurrent(&callers_);
    if (callers_ != context_) driver().cuCtxSetCurrent(context_);
  }
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (callers_ != context_) driver().cuCtxSetCurrent(callers_);
  }

 private:
  CUcontext context_;
  CUcontext callers_ = nullptr;
};

}  // namespace riffle::cuda
