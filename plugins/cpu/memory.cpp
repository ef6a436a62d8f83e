#include "plugins/cpu/memory.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "plugins/cpu/host.h"
#include "plugins/cpu/team.h"
#include "plugins/cpu/writer.h"
#include "riffle/error.h"

namespace riffle::cpu {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kPieceBytes = std::size_t{512} << 10;

// The kernel counts a page only once it is touched, so its figures miss fresh blocks.
std::atomic<std::size_t> held_bytes = 0;

std::size_t room_for(std::size_t bytes) {
  const std::size_t capacity = host().memory_bytes + host().swap_bytes;
  const std::size_t room = capacity - std::min(capacity, held_bytes.load());
  return bytes < kHugePageBytes ? room : std::min(room, available_memory_bytes());
}

// Calls work(offset, count) on the pieces of a range.
template <class Work>
void for_pieces(int threads, std::size_t bytes, const Work& work) {
  run_jobs(threads, divide_up(bytes, kPieceBytes), Sweep::forward, [&](std::size_t piece) {
    const std::size_t offset = piece * kPieceBytes;
    work(offset, std::min(kPieceBytes, bytes - offset));
  });
}

}  // namespace

void* allocate_memory(std::size_t bytes) {
  const bool huge = bytes >= kHugePageBytes;
  const std::size_t room = room_for(bytes);
  void* memory = nullptr;
  if (bytes > room || posix_memalign(&memory, huge ? kHugePageBytes : kAlignment,
                                     std::max<std::size_t>(bytes, 1)) != 0) {
    throw Error(ErrorCode::out_of_memory,
                fmt::format("cannot allocate {} bytes on the CPU: at most {} of its {} are free; "
                            "drop some buffers, or work in smaller pieces",
                            bytes, room, host().memory_bytes));
  }
  if (huge) madvise(memory, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
  held_bytes += malloc_usable_size(memory);
  return memory;
}

void free_memory(void* memory) noexcept {
  held_bytes -= malloc_usable_size(memory);
  std::free(memory);
}

void copy_memory(void* to, const void* from, std::size_t bytes) {
  const int threads = threads_for(bytes, kPieceBytes);
  const bool streaming = outgrows_caches(bytes, threads);
  for_pieces(threads, bytes, [&](std::size_t offset, std::size_t count) {
    auto* const target = static_cast<std::byte*>(to) + offset;
    const auto* const source = static_cast<const std::byte*>(from) + offset;
    if (streaming) {
      static const StreamLines stream_lines = compressor(Simd::best).stream_lines;
      stream_bytes(stream_lines, target, source, count);
      finish_streaming();
    } else {
      std::memcpy(target, source, count);
    }
  });
}

void fill_memory(void* to, std::uint8_t byte, std::size_t bytes) {
  for_pieces(threads_for(bytes, kPieceBytes), bytes, [&](std::size_t offset, std::size_t count) {
    std::memset(static_cast<std::byte*>(to) + offset, byte, count);
  });
}

}  // namespace riffle::cpu
