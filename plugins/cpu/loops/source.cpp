#include "plugins/cpu/loops/source.h"

#include <fmt/format.h>

namespace riffle::cpu {
namespace {

using plugin::Nest;
using plugin::Node;

std::string node_source(const Nest& nest, const Node& node);

std::string inside(const Nest& nest, const Node& loop) {
  std::string text;
  if (loop.shared_bytes != 0) {
    text = fmt::format("alignas(64) char shared{}[{}];\n", loop.number, loop.shared_bytes);
  }
  for (const std::size_t child : loop.children) text += node_source(nest, nest.nodes[child]);
  return text;
}

// One thread does a block's work, each loop in turn, so it needs no barrier.
std::string node_source(const Nest& nest, const Node& node) {
  if (node.kind == RIFFLE_NODE_BODY) return nest.call_source(node);
  // A loop that ends with its tile needs no test in each iteration.
  const std::string count =
      (node.flags & RIFFLE_NODE_RAGGED) != 0
          ? fmt::format("riffle_op::extent{}(frame.parameters, i{})", node.number, node.tile_loop)
          : nest.count_source(node);
  return fmt::format("for (long long i{0} = 0; i{0} < {1}; ++i{0}) {{\n{2}}}\n", node.number, count,
                     inside(nest, node));
}

// The range starts and ends anywhere in a row. The last loop runs a row at a time, so that it is a
// plain loop for the vectoriser, and the others count on like an odometer.
std::string range_source(const Nest& nest, const std::vector<std::size_t>& loops) {
  const Node& last = nest.nodes[loops.back()];
  std::string start;
  std::string carry;
  for (std::size_t level = 0; level + 1 < loops.size(); ++level) {
    const std::string count = nest.count_source(nest.nodes[loops[level]]);
    start.insert(0,
                 fmt::format("long long i{0} = rest % {1};\nrest /= {1};\n", loops[level], count));
    carry = fmt::format("if (++i{0} == {1}) {{\ni{0} = 0;\n{2}}}\n", loops[level], count, carry);
  }
  return fmt::format(R"(long long from = begin % {count};
[[maybe_unused]] long long rest = begin / {count};
{start}for (long long left = end - begin; left > 0; from = 0) {{
const long long to = left < {count} - from ? from + left : {count};
for (long long i{last} = from; i{last} < to; ++i{last}) {{
{inside}}}
left -= to - from;
{carry}}}
)",
                     fmt::arg("count", nest.count_source(last)), fmt::arg("last", last.number),
                     fmt::arg("start", start), fmt::arg("carry", carry),
                     fmt::arg("inside", inside(nest, last)));
}

}  // namespace

std::vector<std::size_t> shared_loops(const Nest& nest, std::size_t root) {
  std::vector<std::size_t> loops;
  for (std::size_t at = root;; ++at) {
    const Node& node = nest.nodes[at];
    if (node.kind < RIFFLE_NODE_STREAMS || node.kind > RIFFLE_NODE_SPLIT) break;
    loops.push_back(at);
    if (node.children.size() != 1 || node.shared_bytes != 0) break;
  }
  return loops;
}

std::string loop_source(const Nest& nest, const riffle_operator& op) {
  std::string source = op.source + nest.frame_source();
  for (const std::size_t root : nest.roots) {
    const std::vector<std::size_t> loops = shared_loops(nest, root);
    // GCC trusts a member's __restrict__ only in a struct that a function takes by value. Exporting
    // that function keeps its parameters as they are.
    source += fmt::format(
        R"(extern "C" __attribute__((visibility("default"), noinline))
void {0}_work(const Frame frame, long long begin, long long end) {{
{1}{2}}}
extern "C" __attribute__((visibility("default")))
void {0}(const Frame* frame, long long begin, long long end) {{ {0}_work(*frame, begin, end); }}
)",
        nest.kernel_name(root), nest.host_indices(root),
        loops.empty() ? node_source(nest, nest.nodes[root]) : range_source(nest, loops));
  }
  return source;
}

}  // namespace riffle::cpu
