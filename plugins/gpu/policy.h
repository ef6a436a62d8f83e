// The GPU plugins' knobs, as a tuning rule sets them. docs/gpu.md explains each.
#pragma once

#include <cstdint>

namespace riffle::gpu {

enum class Method { resident, one_pass, two_pass };

struct Policy {
  // `values` has one entry for each of knobs(), in order.
  static Policy from(const std::int64_t* values);

  Method method;
  std::uint32_t block_threads;
  std::uint32_t items_per_thread;
  std::uint32_t min_blocks;
  std::uint32_t vector_bytes;
  bool load_once;
  bool ballot_scan;
  bool early_launch;
};

}  // namespace riffle::gpu
