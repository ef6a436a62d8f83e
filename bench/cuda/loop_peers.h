// The samples' nests, written directly in CUDA with the same blocks. All items are floats.
#pragma once

#include "bench/cuda/peers.h"

namespace riffle::bench {

// Each pair is the kernel with 32-bit indices, and with 64-bit ones.
using DirectKernels = std::array<Enqueue, 2>;

DirectKernels direct_saxpy(const Stream& stream, float a, const Buffer& x, const Buffer& y);
DirectKernels direct_stencil(const Stream& stream, int height, int width, const Buffer& from,
                             const Buffer& to);
DirectKernels direct_transpose(const Stream& stream, int rows, int columns, const Buffer& in,
                               const Buffer& out);
// The saxpy kernel through cuLaunchKernel, with nothing else to do.
Enqueue bare_launch(const Stream& stream, float a, const Buffer& x, const Buffer& y);

// Whole numbers so small that no sum or product in these kernels rounds, fused or not.
void fill_small_floats(const Stream& stream, const Buffer& items, std::uint64_t seed);

}  // namespace riffle::bench
