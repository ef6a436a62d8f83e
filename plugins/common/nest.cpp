#include "plugins/common/nest.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace riffle::plugin {

Nest::Nest(const riffle_signature& signature, std::uint32_t last_host_kind)
    : name(signature.nest->name), parameter_count(signature.op->parameter_count) {
  const auto on_host = [&](const Node& node) {
    return node.kind != RIFFLE_NODE_BODY && node.kind <= last_host_kind;
  };
  std::vector<std::size_t> outer;
  for (const riffle_node& raw : std::span(signature.nest->nodes, signature.nest->node_count)) {
    const std::size_t at = nodes.size();
    while (!outer.empty() && nodes[outer.back()].end <= at) outer.pop_back();
    nodes.push_back({at, raw.name, raw.label, raw.kind, raw.flags, raw.axis, raw.end, raw.extent,
                     raw.threads, raw.shared_bytes, raw.tile_loop, outer});
    if (!outer.empty()) nodes[outer.back()].children.push_back(at);
    const bool in_kernel = !roots.empty() && at < nodes[roots.back()].end;
    if (!in_kernel && !on_host(nodes[at])) roots.push_back(at);
    outer.push_back(at);
  }
}

std::string Nest::kernel_name(std::size_t root) const {
  const auto place = std::ranges::find(roots, root) - roots.begin();
  return place == 0 ? "riffle_loop_" + name : fmt::format("riffle_loop_{}_{}", name, place + 1);
}

std::string Nest::frame_source() const {
  return fmt::format(R"(#line 1 "loops"
struct Frame {{
  long long first[{0}];
  long long count[{0}];
  riffle_op::Parameters parameters;
}};
)",
                     nodes.size());
}

std::string Nest::host_indices(std::size_t root) const {
  std::string text;
  for (const std::size_t loop : nodes[root].outer) {
    text += fmt::format("const long long i{0} = frame.first[{0}];\n", loop);
  }
  return text;
}

std::string Nest::count_source(const Node& loop) const {
  return loop.is_constant() ? fmt::format("{}LL", loop.extent)
                            : fmt::format("frame.count[{}]", loop.number);
}

std::string Nest::call_source(const Node& body) const {
  std::string arguments;
  for (const std::size_t loop : body.outer) {
    arguments += fmt::format(", i{}", loop);
    if (nodes[loop].shared_bytes != 0) arguments += fmt::format(", shared{}", loop);
  }
  return fmt::format("riffle_op::body{}(frame.parameters{});\n", body.number, arguments);
}

Frame::Frame(const Nest& nest, const riffle_call& call)
    : nodes_(nest.nodes.size()), bytes_((2 * nodes_ + nest.parameter_count) * sizeof words_[0]) {
  std::fill_n(&first(0), nodes_, 0);
  std::copy_n(call.nest->extents, nodes_, &count(0));
  std::copy_n(call.parameters, nest.parameter_count, &words_[2 * nodes_]);
}

}  // namespace riffle::plugin
