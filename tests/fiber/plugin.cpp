// The fiber backend: GPUs of 32 and 64 lanes, fiber:0 and fiber:1, emulated on the host for tests.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>

#include "tests/fiber/compiler.h"
#include "tests/fiber/fenced_memory.h"
#include "tests/fiber/module.h"

struct riffle_event {
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();
};

namespace riffle::fiber {
namespace {

riffle_device_info describe(int wave_width) {
  riffle_device_info info{};
  info.size = sizeof info;
  plugin::set_text(info.name, fmt::format("fibers in waves of {}", wave_width));
  plugin::set_text(info.arch, fmt::format("wave{}", wave_width));
  info.memory_bytes = std::int64_t{1} << 30;
  // Low in y and z, so that a small loop outgrows the grid.
  std::ranges::copy(std::array{INT32_MAX, 255, 255}, info.max_grid);
  std::ranges::fill(info.max_block, 1024);
  std::ranges::copy(std::array{wave_width, 8, 4}, info.default_block);
  info.multiprocessors = 5;
  info.threads_per_multiprocessor = info.threads_per_block = 1024;
  info.wave_width = wave_width;
  info.shared_bytes_per_multiprocessor = info.shared_bytes_per_block = 65536;
  return info;
}

// All work is done before its call returns, so streams and events have nothing to wait for.
class FiberDevice final : public gpu::Device {
 public:
  explicit FiberDevice(int wave_width) : info_(describe(wave_width)) {}

  const riffle_device_info& info() const override { return info_; }
  const gpu::Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<gpu::Module> load(std::string_view code) override {
    return load_module(info_, code);
  }

  void* allocate(std::uint32_t, std::size_t bytes) override {
    if (bytes > static_cast<std::size_t>(info_.memory_bytes)) {
      throw Error(ErrorCode::out_of_memory, fmt::format("the device has {}", info_.memory_bytes));
    }
    auto memory = std::make_unique<FencedMemory>(bytes, 256, bytes);
    void* const data = memory->data();
    const std::lock_guard lock(mutex_);
    allocations_[data] = std::move(memory);
    return data;
  }
  void deallocate(std::uint32_t, void* memory) noexcept override {
    const std::lock_guard lock(mutex_);
    allocations_.erase(memory);
  }
  void check_memory(const void*, std::size_t) override {}
  void copy(riffle_stream, void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }
  void fill(riffle_stream, void* to, std::uint8_t byte, std::size_t bytes) override {
    std::memset(to, byte, bytes);
  }

  void synchronize() override {}
  riffle_stream create_stream() override { return new char; }
  void destroy_stream(riffle_stream stream) noexcept override { delete static_cast<char*>(stream); }
  void synchronize_stream(riffle_stream) override {}
  void wait(riffle_stream, riffle_event*) override {}
  riffle_event* record(riffle_stream) override { return new riffle_event; }
  void destroy_event(riffle_event* event) noexcept override { delete event; }
  void synchronize_event(riffle_event*) override {}
  double seconds_between(riffle_event* from, riffle_event* to) override {
    return std::chrono::duration<double>(to->time - from->time).count();
  }

 private:
  riffle_device_info info_;
  std::unique_ptr<gpu::Compiler> compiler_ = make_compiler();
  std::mutex mutex_;
  std::map<void*, std::unique_ptr<FencedMemory>> allocations_;
};

}  // namespace
}  // namespace riffle::fiber

const riffle_plugin* riffle_plugin_entry() {
  using namespace riffle;
  return plugin::make_table({.knobs = gpu::knobs(),
                             .queued = true,
                             .count = [] { return 2; },
                             .open = [](int ordinal) -> std::unique_ptr<plugin::Device> {
                               return std::make_unique<fiber::FiberDevice>(32 << ordinal);
                             }});
}
