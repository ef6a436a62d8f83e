// How a two-way call maps onto the kernels: each column's role, and a tile that fits the device.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/gpu/kernels/arguments.h"
#include "plugins/gpu/policy.h"
#include "riffle/plugin.h"

namespace riffle::gpu {

struct TwoWayLayout {
  // A kernel's parameter holds 4 KB, which bounds both. More payload takes further launches.
  static constexpr std::size_t kMostKeys = 192;
  static constexpr std::size_t kMostPayload = 64;

  struct Key {
    std::uint32_t bytes;
    bool held;  // Loaded as vectors, into registers.
  };
  struct Moved {
    std::size_t column;
    riffle_type type;
    std::uint32_t bytes;
  };

  TwoWayLayout(const riffle_signature& signature, const Policy& wanted,
               const riffle_device_info& device);

  std::uint32_t tile_rows() const { return policy.block_threads * policy.items_per_thread; }
  std::uint32_t shared_bytes() const;
  // The policy in words.
  std::string describe() const;
  // The struct `Policy` that the kernels take, and the checks that both sides agree on sizes.
  std::string policy_source() const;
  std::size_t argument_bytes() const;

  Policy policy;  // As fitted.
  riffle_gpu::Rest rest;
  bool indices;
  std::size_t parameter_count;
  std::vector<Key> keys;
  std::optional<Moved> lead;
  int lead_key = -1;  // The key that the lead column is.
  std::vector<Moved> payload;
  std::uint32_t group = 1;  // The rows that a lane loads at once.

 private:
  void assign_roles(const riffle_signature& signature);
  void fit(const riffle_device_info& device);
  std::size_t payload_slots() const;
};

}  // namespace riffle::gpu
