// The vector kernels that look at a tile's bucket ids, for one instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/compress.h"
#include "plugins/cpu/identify.h"
#include "plugins/cpu/simd.h"

namespace riffle::cpu {

inline constexpr std::size_t kMaxFewBuckets = 16;

using TileMasks = std::uint64_t[kMaxWays][kMaxTileRows / kWordRows];

struct IdKernels {
  // Keeps each id's lowest `id_bytes` bytes: 1, 2 or 4.
  void (*narrow)(const std::uint32_t* ids, std::size_t rows, std::size_t id_bytes, void* to);
  // Writes (id >> shift) & mask for each id. It may do so in place.
  void (*take_digit)(const std::uint32_t* ids, std::size_t rows, unsigned shift, std::uint32_t mask,
                     std::uint32_t* to);
  // How many ids equal the first, before one that does not.
  std::size_t (*run_length)(const std::uint32_t* ids, std::size_t rows);
  // Adds each bucket's rows to its count, for at most kMaxFewBuckets.
  void (*count_few)(const std::uint32_t* ids, std::size_t rows, std::size_t buckets,
                    std::uint64_t* counts);
  // Marks each row in the mask of the two bits of its id at `shift`. The ids are read in whole
  // words of rows. They lie in 1 << shift runs, with `sizes` rows. Each run is cut in four, and the
  // size of its part with the bits `digit` goes to sizes[(digit << shift) + run].
  void (*mark_digits)(const std::uint8_t* ids, std::size_t rows, unsigned shift, TileMasks& masks,
                      std::uint32_t* sizes);
};

IdKernels id_kernels(Simd simd);

}  // namespace riffle::cpu
