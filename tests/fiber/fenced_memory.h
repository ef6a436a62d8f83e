// Dirty memory between inaccessible ranges, so that a kernel that runs off its end faults at once
// and leaves the host's heap alone.
#pragma once

#include <cstddef>
#include <cstdint>

namespace riffle::fiber {

class FencedMemory {
 public:
  // The bytes, rounded up to `alignment`, end at the fence.
  FencedMemory(std::size_t bytes, std::size_t alignment, std::uint64_t seed);
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory();

  void* data() const { return data_; }

 private:
  std::size_t mapped_bytes_;
  char* mapping_;
  char* data_;
};

}  // namespace riffle::fiber
