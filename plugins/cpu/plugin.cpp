// The cpu backend: one device, the host, whose calls finish before they return.
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <limits>

#include "plugins/common/backend.h"
#include "plugins/cpu/buckets.h"
#include "plugins/cpu/host.h"
#include "plugins/cpu/loops/plan.h"
#include "plugins/cpu/memory.h"
#include "plugins/cpu/permute.h"
#include "plugins/cpu/reduce/plan.h"
#include "plugins/cpu/sparse/plan.h"
#include "plugins/cpu/two_way.h"

namespace riffle::cpu {
namespace {

// A core is a multiprocessor that runs one thread; a wave is a vector of 32-bit lanes.
riffle_device_info describe_host() {
  riffle_device_info info{};
  info.size = sizeof info;
  plugin::set_text(info.name, host().name);
  plugin::set_text(info.arch, host().arch);
  info.memory_bytes = static_cast<std::int64_t>(host().memory_bytes);
  std::ranges::fill(info.max_grid, std::numeric_limits<std::int64_t>::max());
  std::ranges::fill(info.max_block, 1);
  std::ranges::fill(info.default_block, 1);
  info.multiprocessors = omp_get_num_procs();
  info.threads_per_multiprocessor = 1;
  info.threads_per_block = 1;
  info.wave_width = static_cast<std::int64_t>(compressor(Simd::best).vector_bytes / 4);
  info.l2_bytes = static_cast<std::int64_t>(host().l2_bytes);
  info.host_memory = 1;
  return info;
}

class CpuDevice final : public plugin::Device {
 public:
  const riffle_device_info& info() const override { return info_; }

  void* allocate(std::uint32_t, std::size_t bytes) override { return allocate_memory(bytes); }
  void deallocate(std::uint32_t, void* memory) noexcept override { free_memory(memory); }
  void check_memory(const void*, std::size_t) override {}

  void copy(riffle_stream, void* to, const void* from, std::size_t bytes) override {
    copy_memory(to, from, bytes);
  }
  void fill(riffle_stream, void* to, std::uint8_t byte, std::size_t bytes) override {
    fill_memory(to, byte, bytes);
  }

  std::unique_ptr<plugin::Plan> plan(const riffle_signature& signature, const std::int64_t* policy,
                                     const riffle_cache& cache) override {
    switch (signature.primitive) {
      case RIFFLE_PARTITION:
      case RIFFLE_PARTITION_COPY:
      case RIFFLE_SELECT:
      case RIFFLE_SELECT_INDICES:
      case RIFFLE_COUNT:
        return plan_two_way(signature, Policy(policy), cache);
      case RIFFLE_BUCKET_PARTITION:
      case RIFFLE_PERMUTATION:
      case RIFFLE_HISTOGRAM:
        return plan_buckets(signature, Policy(policy), cache);
      case RIFFLE_GATHER:
      case RIFFLE_SCATTER:
        return plan_permute(signature, Policy(policy));
      case RIFFLE_PARALLEL_FOR:
        return plan_loops(signature, Policy(policy), cache);
      case RIFFLE_REDUCE:
      case RIFFLE_INCLUSIVE_SCAN:
      case RIFFLE_EXCLUSIVE_SCAN:
      case RIFFLE_DOT:
        return plan_reduce(signature, Policy(policy), cache);
      case RIFFLE_SPARSE_DOT:
      case RIFFLE_MASKED_PRODUCT:
        return plan_sparse(signature, Policy(policy), cache);
      default:
        throw Error(ErrorCode::unsupported,
                    fmt::format("the cpu plugin has no primitive number {}", signature.primitive));
    }
  }

 private:
  riffle_device_info info_ = describe_host();
};

}  // namespace
}  // namespace riffle::cpu

const riffle_plugin* riffle_plugin_entry() {
  using namespace riffle;
  return plugin::make_table({.knobs = cpu::knobs(),
                             .count = [] { return 1; },
                             .open = [](int) -> std::unique_ptr<plugin::Device> {
                               return std::make_unique<cpu::CpuDevice>();
                             }});
}
