// The vector kernels that move items, for one instruction set.
#pragma once

#include <cstddef>
#include <span>

#include "plugins/cpu/mask.h"
#include "plugins/cpu/simd.h"

namespace riffle::cpu {

// A column, seen from one of its rows.
struct Items {
  const std::byte* data;  // Of that row; null where an item is its row's number, as an int64.
  std::size_t item_bytes;
  std::size_t row;

  Items after(std::size_t rows) const {
    return {data != nullptr ? data + rows * item_bytes : nullptr, item_bytes, row + rows};
  }
};

// The widest item that Compress and Reverse take.
inline constexpr std::size_t kMaxCompressedBytes = 128;

struct Source {
  Items items;
  Picks picks;
  std::size_t prefetch_bytes;
};

// Packs the picked items of the rows from `first`, a multiple of kWordRows, up to `last`, and
// returns their bytes. It may leave rubbish after them, but within the room that all those rows
// would take. No pointer need be aligned.
using Compress = std::size_t (*)(const Source& source, std::size_t first, std::size_t last,
                                 std::byte* to);

// Rows that go the same way.
struct Share {
  const std::uint64_t* mask;
  std::size_t rows;
};

inline constexpr std::size_t kMaxWays = 4;

// Packs the items of each share in turn. The shares, two or more, cover all the rows. It may leave
// as much rubbish after the items as they take. As it goes it prefetches `ahead`.
using Spread = void (*)(const Items& items, std::size_t rows, std::span<const Share> shares,
                        std::span<const std::byte> ahead, std::byte* to);

// Copies `bytes` bytes of items, last item first.
using Reverse = void (*)(std::byte* to, const std::byte* from, std::size_t bytes,
                         std::size_t item_bytes);

// Copies whole cache lines to an aligned `to`, past the caches.
using StreamLines = void (*)(std::byte* to, const std::byte* from, std::size_t bytes);

struct Compressor {
  const char* name;
  std::size_t vector_bytes;
  // The kernel for such items, of which `picked` in `rows` are picked. A `far` output is not yet
  // in the first-level cache.
  Compress (*compress_for)(const Items& items, std::size_t picked, std::size_t rows, bool far);
  Spread spread;
  Reverse reverse;
  StreamLines stream_lines;
};

Compressor compressor(Simd simd);

// Makes this thread's streamed lines visible to the others.
void finish_streaming();

}  // namespace riffle::cpu
