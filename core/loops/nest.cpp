#include "core/loops/nest.h"

#include <algorithm>

#include "core/config/scalar.h"
#include "core/fail.h"
#include "core/operators/op_shape.h"
#include "riffle/plugin_loops.h"

namespace riffle {
namespace {

using detail::in_quotes;
using detail::NestShape;
using detail::refuse;
using Node = NestShape::Node;

constexpr std::size_t kMostLoops = RIFFLE_MAX_NODES / 2;
constexpr std::int64_t kMostArrayBytes = std::int64_t{1} << 30;

void check_name(const char* role, std::string_view name) {
  constexpr std::string_view kDigits = "0123456789";
  const std::string lower = detail::lower_case(name);
  if (name.empty() || kDigits.find(name[0]) != kDigits.npos ||
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != lower.npos) {
    refuse("the {} name {} is not a C++ identifier", role, in_quotes(name));
  }
  if (lower.starts_with("riffle_")) {
    refuse("the {} name {} starts as Riffle's own do: choose another", role, in_quotes(name));
  }
}

bool declares(const Node& node, std::string_view name) {
  return node.name == name || std::ranges::count(node.shared, name, &SharedArray::name) != 0;
}

void check_tile(std::int64_t size) {
  if (size < 1) refuse("a tile's size is {}, and must be 1 or more", size);
}

void find_tile_loop(const NestShape& shape, Node& node) {
  const auto found = std::ranges::find(node.outer, node.extent.tile_loop,
                                       [&](std::size_t at) { return shape.nodes[at].name; });
  if (found == node.outer.end() || shape.nodes[*found].tile_loop || node.extent.tile != 1) {
    refuse(
        "the loop {} of {} runs over a tile of {}, which must be an enclosing loop over tiles, "
        "and such a tile cannot be cut again",
        node.name, shape.name, in_quotes(node.extent.tile_loop));
  }
  node.tile_loop = *found;
  node.extent = shape.nodes[*found].extent.tile;
}

void add_loop(NestShape& shape, const Loop& loop, std::vector<std::size_t> outer) {
  if (std::ranges::count(shape.nodes, false, &Node::is_body) == kMostLoops) {
    refuse("the nest {} has more than the limit of {} loops", shape.name, kMostLoops);
  }
  const std::size_t at = shape.nodes.size();
  shape.nodes.push_back({.extent = loop.extent, .schedule = loop.schedule, .outer = outer});
  outer.push_back(at);
  const auto declare = [&](const char* role, const std::string& name) {
    check_name(role, name);
    if (std::ranges::any_of(outer,
                            [&](auto other) { return declares(shape.nodes[other], name); })) {
      refuse("the {} name {} is taken already, in or round the loop {} of {}: choose another", role,
             name, loop.name, shape.name);
    }
  };
  declare("loop", loop.name);
  shape.nodes[at].name = loop.name;
  for (const SharedArray& array : loop.shared) {
    declare("shared array", array.name);
    detail::shared_bytes(array);
    shape.nodes[at].shared.push_back(array);
  }
  if (!loop.extent.argument.empty()) check_name("extent", loop.extent.argument);
  check_tile(loop.extent.tile);
  if (!loop.extent.tile_loop.empty()) find_tile_loop(shape, shape.nodes[at]);

  if (loop.inner.empty()) {
    detail::check_text(fmt::format("the body of the loop {}", loop.name).c_str(), "y[i] = x[i];",
                       loop.body, shape.definitions);
    shape.nodes.push_back({.text = loop.body, .outer = outer, .end = at + 2});
  } else if (!loop.body.empty()) {
    refuse("the loop {} has both text and inner loops: put the text in a loop of its own",
           loop.name);
  }
  for (const Loop& inner : loop.inner) add_loop(shape, inner, outer);
  shape.nodes[at].end = shape.nodes.size();
}

std::shared_ptr<const NestShape> seal(NestShape shape) {
  detail::FingerprintBuilder fingerprint;
  fingerprint.add(shape.name);
  fingerprint.add(shape.definitions);
  for (const Node& node : shape.nodes) {
    for (const std::string& text :
         {node.name, node.extent.argument, node.schedule.to_yaml(), node.text}) {
      fingerprint.add(text);
    }
    fingerprint.add(node.extent.constant);
    fingerprint.add(node.extent.tile);
    fingerprint.add(node.tile_loop.value_or(node.end));
    fingerprint.add(node.end << 32 | node.shared.size());
    for (const SharedArray& array : node.shared) {
      fingerprint.add(array.name);
      fingerprint.add(array.type);
      fingerprint.add(array.shape.size());
      for (const std::int64_t length : array.shape) fingerprint.add(length);
    }
  }
  shape.fingerprint = fingerprint.finish();
  return std::make_shared<const NestShape>(std::move(shape));
}

}  // namespace

std::int64_t detail::shared_bytes(const SharedArray& array) {
  auto bytes = static_cast<std::int64_t>(array.type.bytes());
  for (const std::int64_t length : array.shape) {
    if (length < 1 || length > kMostArrayBytes / bytes) {
      refuse("the shared array {} has a length of {}: an array holds from 1 to {} bytes",
             array.name, length, kMostArrayBytes);
    }
    bytes *= length;
  }
  return (bytes + 15) / 16 * 16;
}

void NestShape::check_argument_name(std::string_view argument) const {
  check_name("argument", argument);
  if (std::ranges::any_of(nodes, [&](const Node& node) { return declares(node, argument); })) {
    refuse("the argument {} has the name of a loop or a shared array of {}: choose another",
           argument, name);
  }
}

Extent tiles(Extent whole, std::int64_t size) {
  check_tile(size);
  // `tile_of` could then mean the smaller tiles, or their items.
  if (whole.tile != 1) {
    refuse(
        "tiles of {} cannot be cut into tiles of {}: cut the whole extent once, by their product",
        whole.tile, size);
  }
  whole.tile = size;
  return whole;
}

Extent tile_of(std::string loop) {
  check_name("loop", loop);
  Extent extent = 0;
  extent.tile_loop = std::move(loop);
  return extent;
}

LoopNest::LoopNest(std::string_view name, const Loop& outermost, std::string_view definitions) {
  check_name("nest", name);
  NestShape shape;
  shape.name = name;
  shape.definitions = definitions;
  add_loop(shape, outermost, {});
  shape_ = seal(std::move(shape));
}

LoopNest LoopNest::with(std::string_view loop, const Schedule& schedule) const {
  NestShape shape = *shape_;
  if (loop.empty() || std::ranges::count(shape.nodes, loop, &Node::name) == 0) {
    refuse("the nest {} has no loop {}", shape.name, in_quotes(loop));
  }
  for (Node& node : shape.nodes) {
    if (node.name == loop) node.schedule = schedule;
  }
  LoopNest copy = *this;
  copy.shape_ = seal(std::move(shape));
  return copy;
}

}  // namespace riffle
