// Included before each source: lets HIP 5.2's NVIDIA headers compile against CUDA 13, and fills the
// gaps between what they give and what HIP gives on AMD.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <cstdio>

// What CUDA 13 removed or changed; the plugin uses none of it. A lost field takes the name of one
// that only CUDA has.
#define clockRate asyncEngineCount
#define memoryClockRate hostNumaId
#define computeMode mpsEnabled
#define cooperativeMultiDeviceLaunch clusterLaunch
#define kernelExecTimeoutEnabled deviceNumaId
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#undef cuCtxCreate
#define cuCtxCreate(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported

// hiprtcGetCode gives machine code, as on AMD, so a driver older than NVRTC can load it.
#define nvrtcGetPTX nvrtcGetCUBIN
#define nvrtcGetPTXSize nvrtcGetCUBINSize

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

namespace riffle::test {

inline hipError_t properties_with_arch(hipDeviceProp_t* device, int ordinal) {
  const hipError_t result = hipGetDeviceProperties(device, ordinal);
  std::snprintf(device->gcnArchName, sizeof device->gcnArchName, "sm_%d%d:xnack-", device->major,
                device->minor);
  return result;
}

}  // namespace riffle::test

#define hipStreamIsCapturing(...) hipCUDAErrorTohipError(cudaStreamIsCapturing(__VA_ARGS__))
#define hipGetDeviceProperties ::riffle::test::properties_with_arch
