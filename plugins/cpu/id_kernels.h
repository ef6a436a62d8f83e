// The vector kernels that look at a tile's bucket ids, for one instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/simd.h"

namespace riffle::cpu {

struct IdKernels {
  // Keeps each id's lowest `id_bytes` bytes: 1, 2 or 4.
  void (*narrow)(const std::uint32_t* ids, std::size_t rows, std::size_t id_bytes, void* to);
  // Leaves each id's bits from `shift` up, and puts the others, at most 16, in `low`.
  void (*divide)(std::uint32_t* ids, std::size_t rows, unsigned shift, std::uint16_t* low);
  // How many ids equal the first, before one that does not.
  std::size_t (*run_length)(const std::uint32_t* ids, std::size_t rows);
  // Adds each bucket's rows to its count, with one comparison for each bucket.
  void (*count_few)(const std::uint8_t* ids, std::size_t rows, std::size_t buckets,
                    std::uint64_t* counts);
};

IdKernels id_kernels(Simd simd);

}  // namespace riffle::cpu
