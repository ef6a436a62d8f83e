// Moves one column of a block of rows to its places, as a mask directs.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/compress.h"
#include "plugins/cpu/writer.h"

namespace riffle::cpu {

// Where the selected rows of a block go, or the rest.
struct Destination {
  std::byte* data = nullptr;
  std::size_t rows = 0;  // The first that many are written.
};

struct Scatter {
  Compressor compressor;
  Stores stores;
  std::size_t tile_bytes;  // Both destinations are served from a tile while it is in the cache.
  std::size_t prefetch_bytes;
  bool reverse_rest;

  void operator()(const Items& items, const std::uint64_t* mask, std::size_t rows,
                  Destination selected, Destination rest) const;
};

}  // namespace riffle::cpu
