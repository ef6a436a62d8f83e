// What a vendor's plugin gives the shared GPU code, which then supplies every primitive.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/backend.h"

namespace riffle::gpu {

// A run-time compiler for one architecture.
class Compiler {
 public:
  virtual ~Compiler() = default;

  // The text that starts every program; see kernels/vendor.h.
  virtual std::string_view intrinsics() const = 0;
  // The target, options and compiler version, for the cache's key.
  virtual std::string toolchain() const = 0;
  // Throws ErrorCode::compile_failed with the compiler's message.
  virtual plugin::Compiled compile(const std::string& source) const = 0;
};

struct BlockShape {
  std::uint32_t threads = 0;
  std::uint32_t shared_bytes = 0;
};

using Axes = std::array<std::uint32_t, 3>;

struct Launch {
  riffle_stream stream = nullptr;
  std::uint32_t grid = 0;
  void* argument = nullptr;  // The kernel's one parameter.
  std::size_t argument_bytes = 0;
  // Lets the blocks start before the stream's previous kernel has ended, where the vendor can.
  // They wait for it in await_previous_kernel.
  bool early = false;
  std::uint32_t grid_y = 1;
  std::uint32_t grid_z = 1;
  // In place of the kernel's own threads, which lie along x. It has no more than those.
  std::optional<Axes> block = {};

  Axes threads(BlockShape own) const { return block.value_or(Axes{own.threads, 1, 1}); }
};

// An entry point, with the shape of its blocks.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual int blocks_per_multiprocessor() const = 0;
  virtual void launch(const Launch& launch) const = 0;
};

// Loaded code. It outlives its kernels, and waits for their launches before it unloads.
class Module {
 public:
  virtual ~Module() = default;

  virtual std::unique_ptr<Kernel> kernel(const std::string& name, BlockShape block) const = 0;
};

class Device : public plugin::QueuedDevice {
 public:
  virtual const Compiler& compiler() const = 0;
  virtual std::unique_ptr<Module> load(std::string_view code) = 0;
  // A stream that is not ordered with the vendor's default one, which would break a capture.
  virtual riffle_stream create_side_stream() { return create_stream(); }

  std::unique_ptr<plugin::Plan> plan(const riffle_signature& signature, const std::int64_t* policy,
                                     const riffle_cache& cache) final;

  // `load`, once for all the plans that the cache gave this code, such as those for nearby numbers
  // of buckets.
  std::shared_ptr<const Module> shared_module(std::string_view code);

 private:
  std::mutex modules_mutex_;
  std::map<const char*, std::weak_ptr<const Module>> modules_;
};

// A device with no hardware, for riffle_plugin::target_open.
std::unique_ptr<Device> make_stand_in(const riffle_device_info& info,
                                      std::unique_ptr<Compiler> compiler);

// The knobs of every GPU plugin, null-terminated.
const riffle_knob* const* knobs();

}  // namespace riffle::gpu
