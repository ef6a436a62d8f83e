// A plugin's plan, with the policy that shaped it and the kernels that it compiled.
#pragma once

#include <mutex>
#include <vector>

#include "core/cache/kernel_cache.h"
#include "core/config/tuning.h"
#include "core/plugin_device.h"
#include "core/recipe.h"

namespace riffle::detail {

class Plan : private riffle_cache {
 public:
  Plan(const PluginDevice& device, KernelCache& cache, const Recipe& recipe,
       const std::vector<std::int64_t>& policy);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { device_.plugin().plan_destroy(handle_); }

  riffle_workspace workspace(std::int64_t rows) const;
  void run(riffle_stream stream, const riffle_call& call) const {
    device_.check(device_.plugin().plan_run(handle_, stream, &call));
  }
  void describe(std::int64_t rows, const riffle_observer& observer) const;
  std::vector<Explanation::Kernel> kernels() const;

 private:
  struct Kernel {
    std::string name;

    std::shared_ptr<const Artifacts> artifacts;
  };

  static riffle_status serve(const riffle_cache* self, const riffle_compilation* compilation,
                             const void** code, std::size_t* code_bytes) noexcept;

  const PluginDevice& device_;
  KernelCache& cache_;
  riffle_plan* handle_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::vector<Kernel> kernels_;
};

// A riffle_observer that calls a function, which must not throw.
class LaunchObserver : public riffle_observer {
 public:
  using Callback = std::function<riffle_status(const riffle_launch&)>;
  explicit LaunchObserver(Callback callback);

 private:
  Callback callback_;
};

// Where a plan's two regions lie in scratch that the caller supplies, from its first aligned byte.
struct ScratchLayout {
  static constexpr std::size_t kAlignment = 256;

  explicit ScratchLayout(const riffle_workspace& needs)
      : scratch_offset((needs.state_bytes + kAlignment - 1) / kAlignment * kAlignment),
        bytes(scratch_offset + needs.scratch_bytes) {
    if (bytes != 0) bytes += kAlignment - 1;
  }

  std::size_t scratch_offset;  // The state comes first.
  std::size_t bytes;           // In all, at any alignment.
};

}  // namespace riffle::detail
