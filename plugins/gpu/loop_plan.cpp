// parallel_for. A kernel never loops over its grid: an extent past the grid's limit takes several
// launches, so the usual call pays nothing for it.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "plugins/gpu/loop_source.h"
#include "plugins/gpu/loop_streams.h"
#include "plugins/gpu/plans.h"
#include "plugins/gpu/program.h"

namespace riffle::gpu {
namespace {

using plugin::Frame;
using plugin::Nest;
using plugin::Node;

std::int64_t pieces(std::int64_t count, std::int64_t size) { return (count - 1) / size + 1; }

std::uint32_t narrow(std::int64_t value) { return static_cast<std::uint32_t>(value); }

// An early launch saves the gap between two kernels, but its blocks start at half the rate: on an
// H100, one every 1.2 ns. That costs a large grid of light blocks more than it saves.
std::int64_t most_early_blocks(const Nest& nest, std::size_t root,
                               const riffle_device_info& device) {
  constexpr double kRunsOfHeavyBlock = 2048;
  constexpr std::int64_t kLightBlocksForMultiprocessor = 16;
  double runs = 0;  // Of a block's bodies, at the least.
  for (std::size_t at = root; at < nest.nodes[root].end; ++at) {
    if (nest.nodes[at].kind != RIFFLE_NODE_BODY) continue;
    double own = 1;
    for (const std::size_t outer : nest.nodes[at].outer) {
      const Node& loop = nest.nodes[outer];
      const std::int64_t share = loop.spans_grid() ? loop.threads : loop.extent;
      if (outer >= root && share > 1) own *= static_cast<double>(share);
    }
    runs += own;
  }
  return runs >= kRunsOfHeavyBlock ? INT64_MAX
                                   : kLightBlocksForMultiprocessor * device.multiprocessors;
}

std::string words_for(const Node& loop) {
  const char axis = "xyz"[loop.axis];
  switch (loop.kind) {
    case RIFFLE_NODE_LAUNCHES:
      return "a launch each";
    case RIFFLE_NODE_STREAMS:
      return fmt::format("on up to {} streams", SideStreams::kMost);
    case RIFFLE_NODE_BLOCKS:
    case RIFFLE_NODE_SPLIT:
      return takes_threads(loop) ? fmt::format("on blockIdx.{0} and threadIdx.{0}", axis)
                                 : fmt::format("on blockIdx.{}", axis);
    case RIFFLE_NODE_THREADS:
      return fmt::format("on threadIdx.{}", axis);
    case RIFFLE_NODE_STRIDED:
      return fmt::format("on threadIdx.{} in steps of {}", axis, loop.threads);
    default:
      return "in order";
  }
}

class LoopPlan : public plugin::Plan {
 public:
  explicit LoopPlan(const Request& request)
      : nest_(request.signature, RIFFLE_NODE_STREAMS),
        kernel_at_(nest_.nodes.size()),
        side_streams_(request.device) {
    for (const std::size_t root : nest_.roots) {
      kernel_at_[root] = layouts_.size();
      layouts_.emplace_back(nest_, root, request.device.info());
    }
    const bool early = request.policy.early_launch;
    module_ = request.device.shared_module(
        compile_program(request.device, request.cache, nest_.kernel_name(nest_.roots[0]),
                        loop_source(nest_, layouts_, *request.signature.op, early)));
    for (const LoopLayout& layout : layouts_) {
      Entries& entries = entries_.emplace_back();
      entries.plain = load_kernel(layout, layout.most_threads());
      if (!early) continue;
      entries.early = load_kernel(layout, layout.most_threads(), kEarlySuffix);
      entries.most_early_blocks = most_early_blocks(nest_, layout.root(), request.device.info());
    }
  }

  void workspace(std::int64_t, riffle_workspace&) override {}
  void describe(std::int64_t, const riffle_observer&) override {}

  void run(riffle_stream stream, const riffle_call& call) override {
    Run state(nest_, call);
    for (std::size_t kernel = 0; kernel < layouts_.size(); ++kernel) {
      state.blocks[kernel] = layouts_[kernel].block(call.nest->extents);
    }
    if (call.rows == 0) return;
    if (call.nest->describe_only == 0) return run_node(nest_.nodes[0], stream, state);
    for (std::size_t kernel = 0; kernel < layouts_.size(); ++kernel) {
      Triple grid{};
      for (std::size_t axis = 0; axis < 3; ++axis) grid[axis] = enter(kernel, axis, 0, state);
      if (product(grid) != 0) report(kernel, grid, state);
    }
  }

 private:
  struct Run {
    Run(const Nest& nest, const riffle_call& given) : call(given), frame(nest, given) {}

    const riffle_call& call;
    Frame frame;
    std::array<Triple, RIFFLE_MAX_NODES / 2> blocks;  // Each kernel's.
  };

  struct Entries {
    std::unique_ptr<Kernel> plain;
    std::unique_ptr<Kernel> early;
    std::int64_t most_early_blocks = 0;
  };

  std::unique_ptr<Kernel> load_kernel(const LoopLayout& layout, std::int64_t threads,
                                      const char* suffix = "") const {
    return module_->kernel(nest_.kernel_name(layout.root()) + suffix,
                           {narrow(threads), narrow(layout.shared_bytes())});
  }

  void run_node(const Node& node, riffle_stream stream, Run& state) {
    if (node.kind == RIFFLE_NODE_LAUNCHES) return run_loop(node, {&stream, 1}, state);
    if (node.kind != RIFFLE_NODE_STREAMS) return launch(kernel_at_[node.number], stream, state);
    const std::int64_t count = std::min(state.frame.count(node.number), SideStreams::kMost);
    if (count <= 1) return run_loop(node, {&stream, 1}, state);
    const auto work = [&](auto streams) { run_loop(node, streams, state); };
    side_streams_.spread(stream, count, std::ref(work));
  }

  void run_loop(const Node& loop, std::span<const riffle_stream> streams, Run& state) {
    std::int64_t& index = state.frame.first(loop.number);
    for (index = 0; index < state.frame.count(loop.number); ++index) {
      for (const std::size_t child : loop.children) {
        run_node(nest_.nodes[child], streams[index % streams.size()], state);
      }
    }
  }

  // Sets the frame to a piece of the loop on an axis of the grid, and returns its blocks: 0 past
  // the last piece.
  std::int64_t enter(std::size_t kernel, std::size_t axis, std::int64_t piece, Run& state) const {
    const Node* loop = layouts_[kernel].grid_loop(axis);
    if (loop == nullptr) return piece == 0 ? 1 : 0;
    const std::int64_t reach = layouts_[kernel].reach(axis);
    const std::int64_t left = state.call.nest->extents[loop->number] - piece * reach;
    if (left <= 0) return 0;
    state.frame.first(loop->number) = piece * reach;
    return pieces(state.frame.count(loop->number) = std::min(left, reach), loop->threads);
  }

  void launch(std::size_t kernel, riffle_stream stream, Run& state) const {
    const Triple& block = state.blocks[kernel];
    const Entries& entries = entries_[kernel];
    Triple grid{};
    for (std::int64_t z = 0; (grid[2] = enter(kernel, 2, z, state)) != 0; ++z) {
      for (std::int64_t y = 0; (grid[1] = enter(kernel, 1, y, state)) != 0; ++y) {
        for (std::int64_t x = 0; (grid[0] = enter(kernel, 0, x, state)) != 0; ++x) {
          const bool early = product(grid) <= entries.most_early_blocks;
          (early ? entries.early : entries.plain)
              ->launch({.stream = stream,
                        .grid = narrow(grid[0]),
                        .argument = state.frame.data(),
                        .argument_bytes = state.frame.bytes(),
                        .early = early,
                        .grid_y = narrow(grid[1]),
                        .grid_z = narrow(grid[2]),
                        .block = Axes{narrow(block[0]), narrow(block[1]), narrow(block[2])}});
          if (state.call.observer != nullptr) report(kernel, grid, state);
        }
      }
    }
  }

  void report(std::size_t kernel, const Triple& grid, const Run& state) const {
    const LoopLayout& layout = layouts_[kernel];
    const Node& root = nest_.nodes[layout.root()];
    const Triple& block = state.blocks[kernel];
    std::string detail =
        fmt::format("grid {}, block {}", fmt::join(grid, " x "), fmt::join(block, " x "));
    for (const Node& loop : nest_.nodes) {
      const bool apart = loop.end <= root.number || loop.number >= root.end;
      if (apart || loop.kind == RIFFLE_NODE_BODY) continue;
      const std::int64_t extent = state.call.nest->extents[loop.number];
      detail += fmt::format("; {} < {} {}", loop.name, extent, words_for(loop));
      if (loop.spans_grid() && extent > layout.reach(loop.axis)) {
        detail += fmt::format(" in {} launches", pieces(extent, layout.reach(loop.axis)));
      }
      if ((loop.flags & RIFFLE_NODE_BARRIER_FOLLOWS) != 0) detail += ", then a barrier";
    }
    if (product(grid) <= entries_[kernel].most_early_blocks) detail += "; early launch";
    const std::string name = nest_.kernel_name(root.number);
    plugin::report(*state.call.observer,
                   {.size = sizeof(riffle_launch),
                    .kernel = name.c_str(),
                    .detail = detail.c_str(),
                    .grid = product(grid),
                    .block = product(block),
                    .shared_bytes = layout.shared_bytes(),
                    .blocks_per_multiprocessor =
                        load_kernel(layout, product(block))->blocks_per_multiprocessor()});
  }

  Nest nest_;
  std::vector<std::size_t> kernel_at_;  // By the number of its first node.
  std::vector<LoopLayout> layouts_;
  std::shared_ptr<const Module> module_;
  std::vector<Entries> entries_;
  SideStreams side_streams_;
};

}  // namespace

std::unique_ptr<plugin::Plan> make_loop_plan(const Request& request) {
  return std::make_unique<LoopPlan>(request);
}

}  // namespace riffle::gpu
