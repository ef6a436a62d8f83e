// A LoopNest, checked and laid out flat.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/fingerprint.h"
#include "riffle/loops.h"

namespace riffle::detail {

struct NestShape {
  // A loop, or the body of the loop before it. The order is that of riffle_nest::nodes.
  struct Node {
    bool is_body() const { return name.empty(); }

    std::string name = {};
    Extent extent = 1;
    Schedule schedule = {};
    std::vector<SharedArray> shared = {};
    std::string text = {};
    std::vector<std::size_t> outer = {};        // The enclosing loops, from the outermost.
    std::size_t end = 0;                        // The first node that is not inside it.
    std::optional<std::size_t> tile_loop = {};  // For `tile_of`, whose extent is the tile's size.
  };

  static const NestShape& of(const LoopNest& nest) { return *nest.shape_; }

  // Refuses an argument's name that text cannot use, or that a loop or a shared array has.
  void check_argument_name(std::string_view argument) const;

  std::string name;
  std::string definitions;
  std::vector<Node> nodes;
  Fingerprint fingerprint;
};

// Rounded up to the alignment that plugin_loops.h promises.
std::int64_t shared_bytes(const SharedArray& array);

// The iterations of a loop whose extent, before it is cut into tiles, is `value`.
inline std::int64_t iterations(const Extent& extent, std::int64_t value) {
  if (value <= 0) return 0;
  return extent.tile == 1 ? value : (value - 1) / extent.tile + 1;
}

}  // namespace riffle::detail
