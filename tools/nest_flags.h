// A loop nest, as the flags of `explain parallel_for` give it. All throw riffle::Error.
#pragma once

#include <string>
#include <vector>

#include "riffle/loops.h"

namespace riffle::cli {

struct NestFlags {
  /// "[OUTER/]NAME=EXTENT[:SCHEDULE]". With no OUTER, it goes inside the last loop. EXTENT is
  /// "WHOLE[/TILE]", or "%LOOP" for tile_of.
  void add_loop(std::string_view text);
  /// "LOOP/NAME:TYPE[LENGTH]..."
  void add_shared(std::string_view text);
  /// "NAME:TYPE"
  void add_buffer(std::string_view text);

  LoopNest nest() const;

  std::string name = "kernel";
  std::vector<Loop> outermost;      ///< None, or one.
  std::vector<std::string> bodies;  ///< For the innermost loops, in order. Others do nothing.
  std::vector<std::pair<std::string, Type>> buffers;
};

}  // namespace riffle::cli
