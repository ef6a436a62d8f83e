// The fiber executor's side of plugins/gpu/kernels/axes.h. It follows intrinsics.h.
#pragma once

#define RIFFLE_LOOP_KERNEL(most_threads) RIFFLE_EXPORT void
#define RIFFLE_THREAD(axis) \
  ::riffle_gpu::hooks->block_shape.place(::riffle_gpu::thread_index()).axis
#define RIFFLE_BLOCK(axis) ::riffle_gpu::hooks->grid_shape.place(::riffle_gpu::block_index()).axis
