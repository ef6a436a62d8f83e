// Fills one range of an output, front to back, and never writes outside it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "plugins/cpu/compress.h"
#include "plugins/cpu/host.h"

namespace riffle::cpu {

enum class Stores {
  direct,     // Kernels write to the output, except near its end.
  staged,     // Kernels write to a buffer in the first-level cache, which is then copied.
  streaming,  // The same, and the copy bypasses the caches, so the output is never read.
};

inline constexpr std::size_t kMaxTileBytes = 8192;

// Whether an output is so large that streaming it beats leaving it in the caches.
inline bool outgrows_caches(std::size_t bytes, int threads) {
  return bytes > std::max(std::size_t{8} << 20, host().l2_bytes * threads / 2);
}

// The bytes from `memory` to the next boundary of a cache line.
inline std::size_t bytes_to_line(const std::byte* memory) {
  return -reinterpret_cast<std::uintptr_t>(memory) % kLineBytes;
}

// A memcpy that streams the whole lines of `to`.
inline void stream_bytes(StreamLines stream_lines, std::byte* to, const std::byte* from,
                         std::size_t bytes) {
  const std::size_t head = std::min(bytes_to_line(to), bytes);
  const std::size_t tail = (bytes - head) % kLineBytes;
  if (head != 0) std::memcpy(to, from, head);
  stream_lines(to + head, from + head, bytes - head - tail);
  if (tail != 0) std::memcpy(to + bytes - tail, from + bytes - tail, tail);
}

// What does not fit in the range is dropped. After streaming, call finish_streaming.
class Writer {
 public:
  Writer(std::byte* to, std::size_t bytes, Stores stores, StreamLines stream_lines)
      : to_(to), room_(bytes), stores_(stores), stream_lines_(stream_lines) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() {
    if (held_ != 0) stream_bytes(stream_lines_, to_, stage_, held_);
  }

  bool full() const { return room_ == 0; }

  // Calls produce(place), which may scribble on `most` bytes there, at most kMaxTileBytes, and
  // returns how many of them to keep.
  template <class Produce>
  void write(std::size_t most, const Produce& produce) {
    // Not straight after the kernel: reading what is still being stored would stall.
    if (held_ >= kDrainBytes) drain();
    const bool in_place = stores_ == Stores::direct && most <= room_;
    const std::size_t bytes = std::min(produce(in_place ? to_ : stage_ + held_), room_);
    room_ -= bytes;
    if (stores_ == Stores::streaming) {
      held_ += bytes;
    } else {
      if (!in_place && bytes != 0) std::memcpy(to_, stage_, bytes);
      to_ += bytes;
    }
  }

  void append(const std::byte* from, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += kMaxTileBytes) {
      const std::size_t count = std::min(kMaxTileBytes, bytes - at);
      write(count, [&](std::byte* place) {
        std::memcpy(place, from + at, count);
        return count;
      });
    }
  }

 private:
  static constexpr std::size_t kDrainBytes = 4 * kLineBytes;

  // Streams up to the output's last line boundary, and keeps the rest until its line is whole.
  void drain() {
    const std::size_t rest = (held_ - bytes_to_line(to_)) % kLineBytes;
    const std::size_t bytes = held_ - rest;
    stream_bytes(stream_lines_, to_, stage_, bytes);
    std::memcpy(stage_, stage_ + bytes, kLineBytes);
    to_ += bytes;
    held_ = rest;
  }

  std::byte* to_;
  std::size_t room_;
  std::size_t held_ = 0;
  Stores stores_;
  StreamLines stream_lines_;
  alignas(kLineBytes) std::byte stage_[kDrainBytes + kMaxTileBytes + kLineBytes];
};

}  // namespace riffle::cpu
