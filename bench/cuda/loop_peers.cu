#include <cuda.h>

#include "bench/cuda/cub_support.cuh"
#include "bench/cuda/loop_peers.h"

namespace riffle::bench {
namespace {

template <class Index>
__global__ void saxpy(Index n, float a, const float* __restrict__ x, float* __restrict__ y) {
  const Index i = Index(blockIdx.x) * kBlock + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

template <class Index>
__global__ void stencil(Index height, Index width, const float* __restrict__ from,
                        float* __restrict__ to) {
  const Index i = Index(blockIdx.y) * 8 + threadIdx.y;
  const Index j = Index(blockIdx.x) * 32 + threadIdx.x;
  if (i >= height || j >= width) return;
  const Index pitch = width + 2;
  const Index at = (i + 1) * pitch + j + 1;
  to[at] = 0.25F * (from[at - pitch] + from[at - 1] + from[at + 1] + from[at + pitch]);
}

template <class Index>
__global__ void transpose(Index rows, Index columns, const float* __restrict__ in,
                          float* __restrict__ out) {
  __shared__ float tile[32][33];
  const int c = threadIdx.x;
  for (int base = 0; base < 32; base += 8) {
    const int r = base + threadIdx.y;
    const Index row = Index(blockIdx.y) * 32 + r;
    const Index column = Index(blockIdx.x) * 32 + c;
    if (row < rows && column < columns) tile[r][c] = in[row * columns + column];
  }
  __syncthreads();
  for (int base = 0; base < 32; base += 8) {
    const int r = base + threadIdx.y;
    const Index row = Index(blockIdx.x) * 32 + r;
    const Index column = Index(blockIdx.y) * 32 + c;
    if (row < columns && column < rows) out[row * rows + column] = tile[c][r];
  }
}

__global__ void make_small(float* items, std::int64_t count) {
  const std::int64_t i = item_index();
  if (i < count) items[i] = static_cast<float>(__float_as_uint(items[i]) % 1000);
}

unsigned cover(std::int64_t extent, int size) { return (extent + size - 1) / size; }

template <class Narrow, class Wide, class... Arguments>
DirectKernels both(Narrow narrow, Wide wide, const Stream& stream, dim3 grid, dim3 block,
                   Arguments... arguments) {
  const cudaStream_t queue = native(stream);
  return {[=] { narrow<<<grid, block, 0, queue>>>(arguments...); },
          [=] { wide<<<grid, block, 0, queue>>>(arguments...); }};
}

}  // namespace

DirectKernels direct_saxpy(const Stream& stream, float a, const Buffer& x, const Buffer& y) {
  return both(saxpy<int>, saxpy<std::int64_t>, stream, cover(x.size(), kBlock), kBlock, x.size(), a,
              data<float>(x), data<float>(y));
}

DirectKernels direct_stencil(const Stream& stream, int height, int width, const Buffer& from,
                             const Buffer& to) {
  return both(stencil<int>, stencil<std::int64_t>, stream, {cover(width, 32), cover(height, 8)},
              {32, 8}, height, width, data<float>(from), data<float>(to));
}

DirectKernels direct_transpose(const Stream& stream, int rows, int columns, const Buffer& in,
                               const Buffer& out) {
  return both(transpose<int>, transpose<std::int64_t>, stream,
              {cover(columns, 32), cover(rows, 32)}, {32, 8}, rows, columns, data<float>(in),
              data<float>(out));
}

Enqueue bare_launch(const Stream& stream, float a, const Buffer& x, const Buffer& y) {
  cudaFunction_t function = nullptr;
  check(cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(saxpy<std::int64_t>)));
  return [function, queue = native(stream), n = x.size(), a, from = x.data(),
          to = y.data()]() mutable {
    void* arguments[] = {&n, &a, &from, &to};
    if (cuLaunchKernel(function, cover(n, kBlock), 1, 1, kBlock, 1, 1, 0, queue, arguments,
                       nullptr) != CUDA_SUCCESS) {
      throw std::runtime_error("cuLaunchKernel failed");
    }
  };
}

void fill_small_floats(const Stream& stream, const Buffer& items, std::uint64_t seed) {
  fill_random(stream, items, seed);
  make_small<<<blocks_for(items.size()), kBlock, 0, native(stream)>>>(data<float>(items),
                                                                      items.size());
  check(cudaGetLastError());
}

}  // namespace riffle::bench
