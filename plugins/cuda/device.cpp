#include "plugins/cuda/device.h"

#include <mutex>

#include "plugins/cuda/compiler.h"
#include "plugins/cuda/device_info.h"
#include "plugins/cuda/driver.h"
#include "plugins/cuda/module.h"
#include "plugins/gpu/vendor_errors.h"

namespace riffle::cuda {
namespace {

CUdeviceptr on_device(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
CUstream native(riffle_stream stream) { return static_cast<CUstream>(stream); }
CUevent native(riffle_event* event) { return reinterpret_cast<CUevent>(event); }

CUdevice device_at(int ordinal) {
  CUdevice device = 0;
  RIFFLE_CUDA(cuDeviceGet, &device, ordinal);
  return device;
}

class CudaDevice : public gpu::Device {
 public:
  explicit CudaDevice(int ordinal)
      : ordinal_(ordinal),
        device_(device_at(ordinal)),
        info_(query_info(device_)),
        arch_(arch_number(info_.arch).value_or(0)),
        compiler_(make_compiler(arch_)) {}
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override {
    if (context_ != nullptr) driver().cuDevicePrimaryCtxRelease(device_);
  }

  const riffle_device_info& info() const override { return info_; }
  const gpu::Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<gpu::Module> load(std::string_view code) override {
    return load_module(context(), code,
                       {static_cast<int>(info_.shared_bytes_per_block), arch_ >= 90});
  }

  void* allocate(std::uint32_t kind, std::size_t bytes) override {
    const ContextScope scope(context());
    void* memory = nullptr;
    if (kind == RIFFLE_MEMORY_PINNED) {
      RIFFLE_CUDA(cuMemHostAlloc, &memory, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
      return memory;
    }
    const CUresult result = driver().cuMemAlloc(reinterpret_cast<CUdeviceptr*>(&memory), bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
      std::size_t free = 0;
      std::size_t total = 0;
      RIFFLE_CUDA(cuMemGetInfo, &free, &total);
      gpu::throw_out_of_memory(free);
    }
    if (result != CUDA_SUCCESS) throw_error(result, "cuMemAlloc");
    return memory;
  }

  void deallocate(std::uint32_t kind, void* memory) noexcept override {
    const ContextScope scope(context_);
    if (kind == RIFFLE_MEMORY_PINNED) {
      driver().cuMemFreeHost(memory);
    } else {
      driver().cuMemFree(on_device(memory));
    }
  }

  void check_memory(const void* memory, std::size_t bytes) override {
    const ContextScope scope(context());
    check_address(memory, "start");
    check_address(static_cast<const char*>(memory) + bytes - 1, "end");
  }

  void copy(riffle_stream stream, void* to, const void* from, std::size_t bytes) override {
    const ContextScope scope(context());
    RIFFLE_CUDA(cuMemcpyAsync, on_device(to), on_device(from), bytes, native(stream));
  }

  void fill(riffle_stream stream, void* to, std::uint8_t byte, std::size_t bytes) override {
    const ContextScope scope(context());
    RIFFLE_CUDA(cuMemsetD8Async, on_device(to), byte, bytes, native(stream));
  }

  void synchronize() override {
    const ContextScope scope(context());
    if (const CUresult result = driver().cuCtxSynchronize())
      throw_error(result, "cuCtxSynchronize");
  }

  // Ordered with the legacy default stream, as the runtime API's streams are by default.
  riffle_stream create_stream() override { return new_stream(CU_STREAM_DEFAULT); }
  riffle_stream create_side_stream() override { return new_stream(CU_STREAM_NON_BLOCKING); }

  void destroy_stream(riffle_stream stream) noexcept override {
    const ContextScope scope(context_);
    driver().cuStreamDestroy(native(stream));
  }

  void synchronize_stream(riffle_stream stream) override {
    const ContextScope scope(context());
    RIFFLE_CUDA(cuStreamSynchronize, native(stream));
  }

  // Where the query fails, so does the launch that follows, and that reports it.
  bool capturing(riffle_stream stream) noexcept override {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return driver().cuStreamIsCapturing(native(stream), &status) == CUDA_SUCCESS &&
           status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  void wait(riffle_stream stream, riffle_event* event) override {
    const ContextScope scope(context());
    RIFFLE_CUDA(cuStreamWaitEvent, native(stream), native(event), 0);
  }

  riffle_event* record(riffle_stream stream) override {
    const ContextScope scope(context());
    CUevent event = nullptr;
    RIFFLE_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
    if (const CUresult result = driver().cuEventRecord(event, native(stream))) {
      driver().cuEventDestroy(event);
      throw_error(result, "cuEventRecord");
    }
    return reinterpret_cast<riffle_event*>(event);
  }

  void destroy_event(riffle_event* event) noexcept override {
    const ContextScope scope(context_);
    driver().cuEventDestroy(native(event));
  }

  void synchronize_event(riffle_event* event) override {
    const ContextScope scope(context());
    RIFFLE_CUDA(cuEventSynchronize, native(event));
  }

  double seconds_between(riffle_event* from, riffle_event* to) override {
    const ContextScope scope(context());
    float milliseconds = 0;
    RIFFLE_CUDA(cuEventElapsedTime, &milliseconds, native(from), native(to));
    return milliseconds / 1e3;
  }

 private:
  // A context costs time and memory, so listing a device does not make one.
  CUcontext context() {
    const std::lock_guard lock(mutex_);
    if (context_ == nullptr) RIFFLE_CUDA(cuDevicePrimaryCtxRetain, &context_, device_);
    return context_;
  }

  CUstream new_stream(unsigned flags) {
    const ContextScope scope(context());
    CUstream stream = nullptr;
    RIFFLE_CUDA(cuStreamCreate, &stream, flags);
    return stream;
  }

  void check_address(const void* address, const char* which) const {
    unsigned kind = 0;
    unsigned managed = 0;
    int owner = 0;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void* values[] = {&kind, &managed, &owner};
    RIFFLE_CUDA(cuPointerGetAttributes, 3, names, values, on_device(address));
    if (kind == 0) gpu::refuse_unknown_memory(address, which, "cuda", ordinal_);
    if (kind == CU_MEMORYTYPE_DEVICE && managed == 0 && owner != ordinal_) {
      gpu::refuse_foreign_memory(address, "cuda", owner, ordinal_);
    }
  }

  int ordinal_;
  CUdevice device_;
  riffle_device_info info_;
  int arch_;
  std::unique_ptr<gpu::Compiler> compiler_;
  std::mutex mutex_;
  CUcontext context_ = nullptr;
};

}  // namespace

std::unique_ptr<gpu::Device> open_device(int ordinal) {
  return std::make_unique<CudaDevice>(ordinal);
}

}  // namespace riffle::cuda
