#include "tests/fiber/fenced_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <boost/align/align_up.hpp>
#include <new>
#include <random>

namespace riffle::fiber {
namespace {

constexpr std::size_t kFenceBytes = 16 << 20;

}  // namespace

FencedMemory::FencedMemory(std::size_t bytes, std::size_t alignment, std::uint64_t seed) {
  using boost::alignment::align_up;
  const std::size_t open_bytes = align_up(bytes, getpagesize());
  mapped_bytes_ = open_bytes + 2 * kFenceBytes;
  mapping_ = static_cast<char*>(
      mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  if (mprotect(mapping_ + kFenceBytes, open_bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping_, mapped_bytes_);
    throw std::bad_alloc();
  }
  char* const end = mapping_ + kFenceBytes + open_bytes;
  data_ = end - align_up(bytes, alignment);
  std::generate(reinterpret_cast<std::uint32_t*>(data_), reinterpret_cast<std::uint32_t*>(end),
                std::minstd_rand(seed));
}

FencedMemory::~FencedMemory() { munmap(mapping_, mapped_bytes_); }

}  // namespace riffle::fiber
