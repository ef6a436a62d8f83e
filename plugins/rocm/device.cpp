#include "plugins/rocm/device.h"

#include "plugins/gpu/vendor_errors.h"
#include "plugins/rocm/compiler.h"
#include "plugins/rocm/device_info.h"
#include "plugins/rocm/hip.h"
#include "plugins/rocm/module.h"

namespace riffle::rocm {
namespace {

hipStream_t native(riffle_stream stream) { return static_cast<hipStream_t>(stream); }
hipEvent_t native(riffle_event* event) { return reinterpret_cast<hipEvent_t>(event); }

enum class Memory { unknown, device, reachable_by_all };

Memory memory_of(const hipPointerAttribute_t& attributes) {
#if HIP_VERSION_MAJOR >= 6
  if (attributes.type == hipMemoryTypeUnregistered) return Memory::unknown;
  const bool device = attributes.type == hipMemoryTypeDevice;
#else
  const bool device = attributes.memoryType == hipMemoryTypeDevice;
#endif
  return device && attributes.isManaged == 0 ? Memory::device : Memory::reachable_by_all;
}

class HipDevice : public gpu::Device {
 public:
  explicit HipDevice(int ordinal)
      : ordinal_(ordinal), info_(query_info(ordinal)), compiler_(make_compiler(info_.arch)) {}

  const riffle_device_info& info() const override { return info_; }
  const gpu::Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<gpu::Module> load(std::string_view code) override {
    return load_module(ordinal_, code);
  }

  void* allocate(std::uint32_t kind, std::size_t bytes) override {
    const DeviceScope scope(ordinal_);
    void* memory = nullptr;
    if (kind == RIFFLE_MEMORY_PINNED) {
      RIFFLE_HIP(hipHostMalloc, &memory, bytes, hipHostMallocMapped | hipHostMallocCoherent);
      return memory;
    }
    const hipError_t result = hipMalloc(&memory, bytes);
    if (failed(result) && result == hipErrorOutOfMemory) {
      std::size_t free = 0;
      std::size_t total = 0;
      RIFFLE_HIP(hipMemGetInfo, &free, &total);
      gpu::throw_out_of_memory(free);
    }
    check(result, "hipMalloc");
    return memory;
  }

  void deallocate(std::uint32_t kind, void* memory) noexcept override {
    release(ordinal_,
            [&] { return kind == RIFFLE_MEMORY_PINNED ? hipHostFree(memory) : hipFree(memory); });
  }

  void check_memory(const void* memory, std::size_t bytes) override {
    const DeviceScope scope(ordinal_);
    check_address(memory, "start");
    check_address(static_cast<const char*>(memory) + bytes - 1, "end");
  }

  void copy(riffle_stream stream, void* to, const void* from, std::size_t bytes) override {
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, native(stream));
  }

  void fill(riffle_stream stream, void* to, std::uint8_t byte, std::size_t bytes) override {
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipMemsetAsync, to, byte, bytes, native(stream));
  }

  void synchronize() override {
    const DeviceScope scope(ordinal_);
    check(hipDeviceSynchronize(), "hipDeviceSynchronize");
  }

  // Ordered with the null stream, as HIP's streams are by default.
  riffle_stream create_stream() override { return new_stream(hipStreamDefault); }
  riffle_stream create_side_stream() override { return new_stream(hipStreamNonBlocking); }

  void destroy_stream(riffle_stream stream) noexcept override {
    release(ordinal_, [&] { return hipStreamDestroy(native(stream)); });
  }

  void synchronize_stream(riffle_stream stream) override {
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipStreamSynchronize, native(stream));
  }

  bool capturing(riffle_stream stream) noexcept override {
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    return stream != nullptr && !failed(hipStreamIsCapturing(native(stream), &status)) &&
           status != hipStreamCaptureStatusNone;
  }

  void wait(riffle_stream stream, riffle_event* event) override {
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipStreamWaitEvent, native(stream), native(event), 0);
  }

  riffle_event* record(riffle_stream stream) override {
    const DeviceScope scope(ordinal_);
    hipEvent_t event = nullptr;
    RIFFLE_HIP(hipEventCreate, &event);
    const hipError_t result = hipEventRecord(event, native(stream));
    if (result != hipSuccess) failed(hipEventDestroy(event));
    check(result, "hipEventRecord");
    return reinterpret_cast<riffle_event*>(event);
  }

  void destroy_event(riffle_event* event) noexcept override {
    release(ordinal_, [&] { return hipEventDestroy(native(event)); });
  }

  void synchronize_event(riffle_event* event) override {
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipEventSynchronize, native(event));
  }

  double seconds_between(riffle_event* from, riffle_event* to) override {
    const DeviceScope scope(ordinal_);
    float milliseconds = 0;
    RIFFLE_HIP(hipEventElapsedTime, &milliseconds, native(from), native(to));
    return milliseconds / 1e3;
  }

 private:
  hipStream_t new_stream(unsigned flags) const {
    const DeviceScope scope(ordinal_);
    hipStream_t stream = nullptr;
    RIFFLE_HIP(hipStreamCreateWithFlags, &stream, flags);
    return stream;
  }

  void check_address(const void* address, const char* which) const {
    hipPointerAttribute_t attributes{};
    const hipError_t result = hipPointerGetAttributes(&attributes, address);
    // HIP 5 answers with an error for memory that it does not know.
    if (result != hipErrorInvalidValue) check(result, "hipPointerGetAttributes");
    const Memory memory = failed(result) ? Memory::unknown : memory_of(attributes);
    if (memory == Memory::unknown) gpu::refuse_unknown_memory(address, which, "rocm", ordinal_);
    if (memory == Memory::device && attributes.device != ordinal_) {
      gpu::refuse_foreign_memory(address, "rocm", attributes.device, ordinal_);
    }
  }

  int ordinal_;
  riffle_device_info info_;
  std::unique_ptr<gpu::Compiler> compiler_;
};

}  // namespace

std::unique_ptr<plugin::Device> open_device(int ordinal) {
  return std::make_unique<HipDevice>(ordinal);
}

}  // namespace riffle::rocm
