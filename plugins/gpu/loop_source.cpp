#include "plugins/gpu/loop_source.h"

#include <fmt/format.h>

namespace riffle::gpu {
namespace {

using plugin::Nest;
using plugin::Node;

constexpr const char* kAxes = "#line 1 \"axes.h\"\n"
#include "plugins/gpu/kernels/axes.h.inc"
    ;
constexpr const char* kBarrier = "riffle_gpu::barrier();\n";

std::string thread_along(std::size_t axis) { return fmt::format("RIFFLE_THREAD({})", "xyz"[axis]); }

// Either condition may be empty, for one that always holds.
std::string both(const std::string& one, const std::string& other) {
  return one.empty() || other.empty() ? one + other : one + " && " + other;
}

std::string guarded(const std::string& condition, const std::string& text) {
  return condition.empty() ? text : fmt::format("if ({}) {{\n{}}}\n", condition, text);
}

// Every thread of a block must reach each barrier, even one that is past the end of a ragged tile.
// So the condition under which a thread has an iteration, `live`, is handed inwards, and tested at
// the first node that holds no barrier.
class KernelWriter {
 public:
  KernelWriter(const Nest& nest, const LoopLayout& layout) : nest_(nest), layout_(layout) {}

  std::string source(const Node& node, const std::string& live) const {
    std::string text;
    if (node.kind == RIFFLE_NODE_BODY) {
      text = guarded(both(live, first_of_spare_threads(node)), nest_.call_source(node));
    } else {
      // One test for the whole grid lets a thread read all its indices at once.
      const bool defers = holds_barrier(node) || node.spans_grid();
      text = defers ? loop(node, live) : guarded(live, loop(node, {}));
    }
    return has_barrier_after(node) ? text + kBarrier : text;
  }

 private:
  static bool has_barrier_after(const Node& node) {
    return (node.flags & RIFFLE_NODE_BARRIER_FOLLOWS) != 0;
  }

  // A block may run this loop's inside again, and must not write the arrays while some still read.
  static bool reuses_arrays(const Node& node) {
    return node.shared_bytes != 0 && !node.spans_grid();
  }

  bool holds_barrier(const Node& node) const {
    for (std::size_t at = node.number + 1; at < node.end; ++at) {
      if (has_barrier_after(nest_.nodes[at]) || reuses_arrays(nest_.nodes[at])) return true;
    }
    return reuses_arrays(node);
  }

  // Along an axis that only other loops take, one thread runs the body.
  std::string first_of_spare_threads(const Node& body) const {
    std::array<bool, 3> taken{};
    for (const std::size_t at : body.outer) {
      taken[nest_.nodes[at].axis] |= takes_threads(nest_.nodes[at]);
    }
    std::string condition;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (taken[axis] || layout_.fixed_size(axis) == 1) continue;
      condition = both(condition, thread_along(axis) + " == 0");
    }
    return condition;
  }

  std::string loop(const Node& node, const std::string& live) const {
    const std::string thread = thread_along(node.axis);
    const std::string count = nest_.count_source(node);
    const std::size_t at = node.number;
    // A sibling may have made the block wider than this loop.
    std::string own = takes_threads(node) && layout_.fixed_size(node.axis) != node.threads
                          ? fmt::format("{} < {}", thread, node.threads)
                          : "";
    std::string head;
    if (node.spans_grid()) {
      std::string place = fmt::format("RIFFLE_BLOCK({})", "xyz"[node.axis]);
      if (takes_threads(node)) {
        place = fmt::format("({} * {} + {})", place, node.threads, thread);
        own = fmt::format("{} < static_cast<unsigned>(frame.count[{}])", place, at);
      }
      head = node.kind == RIFFLE_NODE_BLOCKS
                 ? fmt::format("{{\nconst long long i{} = {};\n", at, place)
                 : fmt::format("{{\nconst long long i{0} = frame.first[{0}] + {1};\n", at, place);
    } else if (node.kind == RIFFLE_NODE_THREADS) {
      head = fmt::format("{{\nconst long long i{} = {};\n", at, thread);
      if (node.extent <= 0) own = fmt::format("i{} < {}", at, count);
    } else if (node.kind == RIFFLE_NODE_STRIDED) {
      const bool narrow = node.is_constant() && node.extent <= INT32_MAX;
      head = fmt::format(
          "for ({4} base{0} = 0; base{0} < {1}; base{0} += {2}) {{\n"
          "const long long i{0} = base{0} + {3};\n",
          at, count, node.threads, thread, narrow ? "unsigned" : "long long");
      if (!node.is_constant() || node.extent % node.threads != 0) {
        own = both(own, fmt::format("i{} < {}", at, count));
      }
    } else {
      head = fmt::format("for (long long i{0} = 0; i{0} < {1}; ++i{0}) {{\n", at, count);
    }
    return head + inside(node, both(live, own)) + "}\n";
  }

  std::string inside(const Node& node, const std::string& live) const {
    std::string text = node.shared_bytes != 0 ? shared_arrays(node) : "";
    for (const std::size_t child : node.children) text += source(nest_.nodes[child], live);
    return reuses_arrays(node) ? text + kBarrier : text;
  }

  std::string shared_arrays(const Node& node) const {
    std::string address = std::to_string(layout_.shared_offset(node));
    std::int64_t stride = node.shared_bytes;
    const auto add = [&](const Node& loop) {
      if (!takes_threads(loop)) return;
      address += fmt::format(" + {} * {}", thread_along(loop.axis), stride);
      stride *= loop.threads;
    };
    add(node);
    for (const std::size_t at : node.outer) add(nest_.nodes[at]);
    return fmt::format(
        "void* const shared{} = static_cast<char*>(riffle_gpu::shared_memory()) + {};\n",
        node.number, address);
  }

  const Nest& nest_;
  const LoopLayout& layout_;
};

}  // namespace

std::string loop_source(const Nest& nest, std::span<const LoopLayout> kernels,
                        const riffle_operator& op, bool early) {
  std::string source = fmt::format("{}{}{}", kAxes, op.source, nest.frame_source());
  for (const LoopLayout& layout : kernels) {
    const std::size_t root = layout.root();
    const std::string text =
        nest.host_indices(root) + KernelWriter(nest, layout).source(nest.nodes[root], {});
    const auto add_entry = [&](const char* suffix, const char* start) {
      source += fmt::format("RIFFLE_LOOP_KERNEL({}) {}{}(const Frame frame) {{\n{}{}}}\n",
                            layout.most_threads(), nest.kernel_name(root), suffix, start, text);
    };
    add_entry("", "");
    if (early) add_entry(kEarlySuffix, "riffle_gpu::await_previous_kernel();\n");
  }
  return source;
}

}  // namespace riffle::gpu
