// The vector kernels that look at a tile's bucket ids, for one instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/simd.h"

namespace riffle::cpu {

struct IdKernels {
  // Keeps each id's lowest `id_bytes` bytes: 1, 2 or 4.
  void (*narrow)(const std::uint32_t* ids, std::size_t rows, std::size_t id_bytes, void* to);
  // Writes (id >> shift) & mask for each id. It may do so in place.
  void (*take_digit)(const std::uint32_t* ids, std::size_t rows, unsigned shift, std::uint32_t mask,
                     std::uint32_t* to);
  // How many ids equal the first, before one that does not.
  std::size_t (*run_length)(const std::uint32_t* ids, std::size_t rows);
  // Adds each bucket's rows to its count, with one comparison for each bucket.
  void (*count_few)(const std::uint8_t* ids, std::size_t rows, std::size_t buckets,
                    std::uint64_t* counts);
  // A mask covers `count` runs of rows in turn. Each keeps its selected rows in sizes[run], and
  // gives the rest to sizes[count + run].
  void (*split_sizes)(const std::uint64_t* mask, std::size_t count, std::uint32_t* sizes);
};

IdKernels id_kernels(Simd simd);

}  // namespace riffle::cpu
