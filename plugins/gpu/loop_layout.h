// Fits one kernel of a nest to a device, and refuses what exceeds its limits.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "plugins/common/nest.h"

namespace riffle::gpu {

using Triple = std::array<std::int64_t, 3>;

inline std::int64_t product(const Triple& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

// Whether the loop's iterations go to different threads of a block.
bool takes_threads(const plugin::Node& node);

class LoopLayout {
 public:
  // Shrinks the kernel's default block sizes in `nest`, and gives the loops that are bound to
  // threadIdx their `threads`: 0 if each call does. Both arguments must outlive it.
  LoopLayout(plugin::Nest& nest, std::size_t root, const riffle_device_info& device);

  std::size_t root() const { return root_; }
  // Checks a call's extents, and returns its block.
  Triple block(const std::int64_t* extents) const;
  // The block's size along an axis; 0 if that depends on the call.
  std::int64_t fixed_size(std::size_t axis) const { return varies_[axis] ? 0 : fixed_[axis]; }
  std::int64_t most_threads() const;
  // The loop that takes an axis of the grid, or null.
  const plugin::Node* grid_loop(std::size_t axis) const { return grid_loops_[axis]; }
  // The most iterations of that loop that one launch covers.
  std::int64_t reach(std::size_t axis) const { return reach_[axis]; }

  std::int64_t shared_bytes() const { return shared_bytes_; }
  // Where a loop's shared arrays start. They repeat for each thread of it and the loops round it.
  std::int64_t shared_offset(const plugin::Node& loop) const {
    return offsets_[loop.number - root_];
  }

 private:
  void shrink_defaults();
  void check_sizes() const;
  void check_extent(const plugin::Node& loop, std::int64_t extent) const;
  void check_product(const Triple& block) const;
  void place_shared_arrays();

  std::size_t root_;
  std::span<plugin::Node> nodes_;
  const riffle_device_info& device_;
  Triple fixed_{};  // What the loops of a known size need.
  std::array<bool, 3> varies_{};
  std::array<const plugin::Node*, 3> grid_loops_{};
  Triple reach_{1, 1, 1};
  std::int64_t shared_bytes_ = 0;
  std::vector<std::int64_t> offsets_;
};

}  // namespace riffle::gpu
