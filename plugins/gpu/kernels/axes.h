// Grids and blocks of three dimensions, which only the caller's loops have. CUDA and HIP spell them
// alike. An intrinsics header that defines these macros gives its own forms.
#pragma once

#ifndef RIFFLE_LOOP_KERNEL
#define RIFFLE_LOOP_KERNEL(most_threads) extern "C" __global__ void __launch_bounds__(most_threads)
#define RIFFLE_THREAD(axis) static_cast<unsigned>(threadIdx.axis)
#define RIFFLE_BLOCK(axis) static_cast<unsigned>(blockIdx.axis)
#endif
