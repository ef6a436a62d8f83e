#include "plugins/gpu/loop_layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"

namespace riffle::gpu {
namespace {

using detail::refuse;
using plugin::Node;

Triple block_for(std::span<const Node> nodes) {
  Triple block{1, 1, 1};
  for (const Node& node : nodes) block[node.axis] = std::max(block[node.axis], node.threads);
  return block;
}

}  // namespace

bool takes_threads(const Node& node) {
  return node.kind == RIFFLE_NODE_THREADS || node.kind == RIFFLE_NODE_STRIDED ||
         (node.kind == RIFFLE_NODE_SPLIT && node.threads > 1);
}

LoopLayout::LoopLayout(plugin::Nest& nest, std::size_t root, const riffle_device_info& device)
    : root_(root),
      nodes_(std::span(nest.nodes).subspan(root, nest.nodes[root].end - root)),
      device_(device) {
  for (Node& node : nodes_) {
    if (node.kind == RIFFLE_NODE_OPENMP) {
      refuse(
          "{} is bound to openmp, which the cpu alone has: give it a dimension, which runs "
          "everywhere, in the code or in this backend's config",
          node.label);
    }
    if (node.is_constant()) check_extent(node, node.extent);
    if (node.kind == RIFFLE_NODE_BLOCKS) node.threads = 1;
    if (node.kind == RIFFLE_NODE_THREADS) {
      node.threads = node.is_constant() ? std::max<std::int64_t>(node.extent, 1) : 0;
      varies_[node.axis] |= !node.is_constant();
    }
    if (node.spans_grid()) grid_loops_[node.axis] = &node;
  }
  shrink_defaults();
  check_sizes();
  place_shared_arrays();
  for (const Node* loop : grid_loops_) {
    if (loop == nullptr) continue;
    // Within a launch, a thread's place has 32 bits.
    reach_[loop->axis] =
        std::min(device.max_grid[loop->axis], UINT32_MAX / loop->threads) * loop->threads;
  }
}

// Halves z, then y, then x, until there is room for the largest block that a call may ask for.
void LoopLayout::shrink_defaults() {
  for (std::size_t axis = 3; axis-- > 0;) {
    for (bool shrunk = true; shrunk;) {
      Triple largest = fixed_ = block_for(nodes_);
      for (std::size_t other = 0; other < 3; ++other) {
        if (varies_[other]) largest[other] = device_.max_block[other];
        largest[other] = std::min(largest[other], device_.max_block[other]);
      }
      if (product(largest) <= device_.threads_per_block) return;
      shrunk = false;
      for (Node& node : nodes_) {
        const bool is_default = (node.flags & RIFFLE_NODE_THREADS_MAY_SHRINK) != 0;
        if (!is_default || node.axis != axis || node.threads != largest[axis]) continue;
        shrunk = node.threads > 1;
        node.threads -= node.threads / 2;
      }
    }
  }
}

void LoopLayout::check_sizes() const {
  for (const Node& node : nodes_) {
    if (node.threads <= device_.max_block[node.axis]) continue;
    refuse("{} has a block size of {}, and the limit of {} along {} is {}: make it smaller",
           node.label, node.threads, device_.name, "xyz"[node.axis], device_.max_block[node.axis]);
  }
  check_product(fixed_);
}

void LoopLayout::check_extent(const Node& loop, std::int64_t extent) const {
  const bool blocks = loop.kind == RIFFLE_NODE_BLOCKS;
  const std::int64_t limit = (blocks ? device_.max_grid : device_.max_block)[loop.axis];
  if (extent <= limit || !(blocks || loop.kind == RIFFLE_NODE_THREADS)) return;
  refuse(
      "{} has the extent {}, and the limit of {}.{} on {} is {}: give the loop a dimension{}, "
      "which runs at any extent",
      loop.label, extent, blocks ? "blockIdx" : "threadIdx", "xyz"[loop.axis], device_.name, limit,
      blocks ? " and a block size of 1" : "");
}

void LoopLayout::check_product(const Triple& block) const {
  if (product(block) <= device_.threads_per_block) return;
  std::vector<std::string_view> loops;
  for (const Node& node : nodes_) {
    if (takes_threads(node) && std::ranges::count(loops, node.label) == 0) {
      loops.push_back(node.label);
    }
  }
  refuse(
      "a block of {} = {} threads is needed for {}, and the limit of {} is {}: make a block size "
      "smaller, or leave it unset",
      fmt::join(block, " x "), product(block), fmt::join(loops, " and "), device_.name,
      device_.threads_per_block);
}

void LoopLayout::place_shared_arrays() {
  for (const Node& node : nodes_) {
    offsets_.push_back(shared_bytes_);
    if (node.shared_bytes == 0) continue;
    std::int64_t copies = 1;
    for (const Node& loop : nodes_) {
      if (loop.number > node.number || loop.end < node.end || !takes_threads(loop)) continue;
      if (loop.threads == 0) {
        refuse(
            "{} needs shared arrays for each thread of {}: give that a constant extent, or a "
            "dimension",
            node.label, loop.label);
      }
      copies *= loop.threads;
    }
    shared_bytes_ += copies * node.shared_bytes;
    if (shared_bytes_ > device_.shared_bytes_per_block) {
      refuse(
          "{} brings the shared memory of a block to {} bytes, with {} for each of {} iterations "
          "at once, and the limit of {} is {}: make its arrays smaller",
          node.label, shared_bytes_, node.shared_bytes, copies, device_.name,
          device_.shared_bytes_per_block);
    }
  }
}

Triple LoopLayout::block(const std::int64_t* extents) const {
  Triple block = fixed_;
  for (const Node& node : nodes_) {
    if (node.is_constant()) continue;
    check_extent(node, extents[node.number]);
    if (node.kind == RIFFLE_NODE_THREADS) {
      block[node.axis] = std::max(block[node.axis], extents[node.number]);
    }
  }
  check_product(block);
  return block;
}

std::int64_t LoopLayout::most_threads() const {
  return std::ranges::count(varies_, true) != 0 ? device_.threads_per_block : product(fixed_);
}

}  // namespace riffle::gpu
