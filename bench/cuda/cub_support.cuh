// What the files that call CUB share.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "bench/cuda/peers.h"

namespace riffle::bench {

constexpr int kBlock = 256;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline cudaStream_t native(const Stream& stream) {
  return static_cast<cudaStream_t>(stream.native());
}

inline unsigned blocks_for(std::int64_t items) { return (items + kBlock) / kBlock; }

__device__ inline std::int64_t item_index() {
  return std::int64_t{blockIdx.x} * kBlock + threadIdx.x;
}

template <class T>
struct Below {
  T limit;
  __device__ bool operator()(T item) const { return item < limit; }
};

// Calls `body` with a null pointer to the buffer's item type.
template <class Body>
auto by_width(const Buffer& items, const Body& body) {
  switch (items.type().bytes()) {
    case 1:
      return body(static_cast<std::uint8_t*>(nullptr));
    case 2:
      return body(static_cast<std::uint16_t*>(nullptr));
    case 4:
      return body(static_cast<std::uint32_t*>(nullptr));
    default:
      return body(static_cast<std::uint64_t*>(nullptr));
  }
}

template <class T>
T* data(const Buffer& buffer) {
  return static_cast<T*>(buffer.data());
}

// `call(scratch, bytes)` follows CUB's convention, where null asks for the size.
template <class Call>
Enqueue with_scratch(const Stream& stream, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer scratch = stream.allocate<std::uint8_t>(bytes);
  return [=]() mutable { check(call(scratch.data(), bytes)); };
}

}  // namespace riffle::bench
