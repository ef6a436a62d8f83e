// A plan's own copy of a riffle_nest, and what the code for any backend's loops shares.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "riffle/plugin_loops.h"

namespace riffle::plugin {

struct Node {
  bool spans_grid() const { return kind == RIFFLE_NODE_BLOCKS || kind == RIFFLE_NODE_SPLIT; }
  bool is_constant() const { return extent >= 0; }

  std::size_t number;
  std::string name;
  std::string label;
  std::uint32_t kind;
  std::uint32_t flags;
  std::uint32_t axis;
  std::size_t end;
  std::int64_t extent;
  std::int64_t threads;
  std::int64_t shared_bytes;
  std::int64_t tile_loop;
  std::vector<std::size_t> outer = {};  // The enclosing loops, from the outermost.
  std::vector<std::size_t> children = {};
};

// In generated code, the loop N has the index `iN` and the shared memory `sharedN`, and `frame`
// holds the words of a Frame.
struct Nest {
  // The host runs the loops whose kinds go up to `last_host_kind`. The rest are kernels.
  Nest(const riffle_signature& signature, std::uint32_t last_host_kind);

  // The entry point of the kernel that starts at `root`.
  std::string kernel_name(std::size_t root) const;
  // Defines the struct Frame. It follows the operator's source.
  std::string frame_source() const;
  // Declares the indices of the host's loops round a kernel.
  std::string host_indices(std::size_t root) const;
  std::string count_source(const Node& loop) const;
  std::string call_source(const Node& body) const;

  std::string name;
  std::vector<Node> nodes;
  std::vector<std::size_t> roots;  // The first node of each kernel.
  std::size_t parameter_count;
};

// A kernel's argument: the part of each loop that it runs, and the call's parameters.
class Frame {
 public:
  // Every loop starts whole.
  Frame(const Nest& nest, const riffle_call& call);

  std::int64_t& first(std::size_t node) { return words_[node]; }
  std::int64_t& count(std::size_t node) { return words_[nodes_ + node]; }
  void* data() { return words_.data(); }
  std::size_t bytes() const { return bytes_; }

 private:
  std::size_t nodes_;
  std::size_t bytes_;
  std::array<std::int64_t, 2 * RIFFLE_MAX_NODES + RIFFLE_MAX_PARAMETERS> words_;
};

}  // namespace riffle::plugin
