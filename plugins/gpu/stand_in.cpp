#include <algorithm>

#include "plugins/gpu/device.h"

namespace riffle::gpu {
namespace {

[[noreturn]] void refuse() {
  throw Error(ErrorCode::no_device, "a stand-in for an architecture runs nothing");
}

// With no driver to ask, occupancy follows from threads and shared memory alone.
class EstimatedKernel : public Kernel {
 public:
  EstimatedKernel(const riffle_device_info& info, BlockShape block)
      : blocks_(
            std::min({kMostBlocks, info.threads_per_multiprocessor / block.threads,
                      info.shared_bytes_per_multiprocessor / std::max(block.shared_bytes, 1U)})) {}

  int blocks_per_multiprocessor() const override { return static_cast<int>(blocks_); }
  void launch(const Launch&) const override { refuse(); }

 private:
  static constexpr std::int64_t kMostBlocks = 32;  // No GPU holds more, however small.

  std::int64_t blocks_;
};

class UnloadedModule : public Module {
 public:
  explicit UnloadedModule(const riffle_device_info& info) : info_(info) {}

  std::unique_ptr<Kernel> kernel(const std::string&, BlockShape block) const override {
    return std::make_unique<EstimatedKernel>(info_, block);
  }

 private:
  const riffle_device_info& info_;
};

class StandIn : public Device {
 public:
  StandIn(const riffle_device_info& info, std::unique_ptr<Compiler> compiler)
      : info_(info), compiler_(std::move(compiler)) {}

  const riffle_device_info& info() const override { return info_; }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(std::string_view) override {
    return std::make_unique<UnloadedModule>(info_);
  }

  void* allocate(std::uint32_t, std::size_t) override { refuse(); }
  void deallocate(std::uint32_t, void*) noexcept override {}
  void check_memory(const void*, std::size_t) override { refuse(); }
  void copy(riffle_stream, void*, const void*, std::size_t) override { refuse(); }
  void fill(riffle_stream, void*, std::uint8_t, std::size_t) override { refuse(); }
  void synchronize() override {}
  riffle_stream create_stream() override { refuse(); }
  void destroy_stream(riffle_stream) noexcept override {}
  void synchronize_stream(riffle_stream) override { refuse(); }
  void wait(riffle_stream, riffle_event*) override { refuse(); }
  riffle_event* record(riffle_stream) override { refuse(); }
  void destroy_event(riffle_event*) noexcept override {}
  void synchronize_event(riffle_event*) override { refuse(); }
  double seconds_between(riffle_event*, riffle_event*) override { refuse(); }

 private:
  riffle_device_info info_;
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace

std::unique_ptr<Device> make_stand_in(const riffle_device_info& info,
                                      std::unique_ptr<Compiler> compiler) {
  return std::make_unique<StandIn>(info, std::move(compiler));
}

}  // namespace riffle::gpu
