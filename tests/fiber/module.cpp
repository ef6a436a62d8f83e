#include "tests/fiber/module.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "plugins/cpu/text/library.h"
#include "tests/fiber/executor.h"
#include "tests/fiber/wave.h"

namespace riffle::fiber {
namespace {

// A kernel takes a struct by value. The host's calling convention passes all large structs alike,
// so one of the greatest size serves for any.
struct Parameter {
  alignas(8) char bytes[4096];
};
using Entry = void (*)(Parameter);

std::uint64_t next_seed() {
  static std::atomic<std::uint64_t> seed = [] {
    const char* const text = std::getenv("RIFFLE_FIBER_SEED");
    return text == nullptr ? 0 : std::hash<std::string_view>{}(text);
  }();
  return seed++;
}

void require_within(const char* what, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return;
  throw Error(ErrorCode::device_failed, fmt::format("a launch has {} {}; the device takes {} to {}",
                                                    value, what, least, most));
}

class FiberKernel : public gpu::Kernel {
 public:
  FiberKernel(const riffle_device_info& device, std::string name, Entry entry,
              gpu::BlockShape block)
      : device_(device), name_(std::move(name)), entry_(entry), block_(block) {
    require_within("threads a block", block.threads, 1, device.threads_per_block);
    require_within("shared bytes", block.shared_bytes, 0, device.shared_bytes_per_block);
  }

  // Blocks of one wave outnumber their threads, for deep look-backs. Larger ones are so few that
  // each takes many tiles.
  int blocks_per_multiprocessor() const override {
    const std::int64_t room = device_.threads_per_multiprocessor / block_.threads;
    return static_cast<int>(block_.threads == device_.wave_width ? room : 1);
  }

  void launch(const gpu::Launch& launch) const override {
    Parameter parameter{};
    const gpu::Axes grid{launch.grid, launch.grid_y, launch.grid_z};
    const gpu::Axes block = launch.threads(block_);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      require_within("blocks along an axis", grid[axis], 1, device_.max_grid[axis]);
      require_within("threads along an axis", block[axis], 1, device_.max_block[axis]);
    }
    const unsigned threads = block[0] * block[1] * block[2];
    require_within("threads a block", threads, 1, block_.threads);
    // Only the caller's loops, which have no collectives, name their block.
    if (!launch.block)
      require_within("threads in a partial wave", threads % device_.wave_width, 0, 0);
    require_within("parameter bytes", static_cast<std::int64_t>(launch.argument_bytes), 17,
                   sizeof parameter);
    std::memcpy(parameter.bytes, launch.argument, launch.argument_bytes);
    Schedule schedule(next_seed(), blocks_per_multiprocessor() * device_.multiprocessors);
    try {
      execute({[&] { entry_(parameter); },
               grid[0] * grid[1] * grid[2],
               {threads, block_.shared_bytes},
               static_cast<unsigned>(device_.wave_width),
               {grid[0], grid[1], grid[2]},
               {block[0], block[1], block[2]}},
              schedule);
    } catch (const Error& error) {
      throw Error(error.code(),
                  fmt::format("{}: {} ({})", name_, error.what(), schedule.describe()));
    }
  }

 private:
  const riffle_device_info& device_;
  std::string name_;
  Entry entry_;
  gpu::BlockShape block_;
};

class FiberModule : public gpu::Module {
 public:
  FiberModule(const riffle_device_info& device, std::string_view code)
      : device_(device), library_(code) {
    library_.function<void (*)(const riffle_fiber::Hooks*)>("riffle_fiber_attach")(&hooks());
  }

  std::unique_ptr<gpu::Kernel> kernel(const std::string& name,
                                      gpu::BlockShape block) const override {
    return std::make_unique<FiberKernel>(device_, name, library_.function<Entry>(name.c_str()),
                                         block);
  }

 private:
  const riffle_device_info& device_;
  cpu::Library library_;
};

}  // namespace

std::unique_ptr<gpu::Module> load_module(const riffle_device_info& device, std::string_view code) {
  return std::make_unique<FiberModule>(device, code);
}

}  // namespace riffle::fiber
