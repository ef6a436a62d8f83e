// The data that the CPU benchmarks share, and how they are timed.
#pragma once

#include <omp.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "bench/harness.h"
#include "riffle/riffle.h"

namespace riffle::bench {

inline const Stream& cpu_stream() {
  static const Stream stream = Runtime().device("cpu").stream();
  return stream;
}

template <class T>
std::span<T> items_of(const Buffer& buffer) {
  return {static_cast<T*>(buffer.data()), static_cast<std::size_t>(buffer.size())};
}

// Every contender works on the device's own memory, so all have the same pages under them.
template <class T>
struct Column {
  Column(std::int64_t rows, std::int64_t offset)
      : buffer(cpu_stream().allocate<T>(rows + offset).slice(offset, rows)),
        items(static_cast<T*>(buffer.data()), rows) {
    cpu_stream().fill(buffer, 0);
  }

  Buffer buffer;
  std::span<T> items;
};

// A record's key is its first word.
template <class T>
auto key_of(const T& item) {
  if constexpr (std::is_arithmetic_v<T>) {
    return item;
  } else {
    return item[0];
  }
}

// Selects `percent` in a hundred of the random items.
template <class T>
struct Below {
  using Key = decltype(key_of(T{}));

  explicit Below(int percent)
      : limit(static_cast<Key>((std::numeric_limits<Key>::max() + 1.0L) * percent / 100)) {}
  bool operator()(const T& item) const { return key_of(item) < limit; }

  Key limit;
};

// SplitMix64, which needs no state, so that threads can share the work.
inline void fill_random(const Buffer& buffer, std::uint64_t seed) {
  const std::size_t bytes = buffer.bytes();
#pragma omp parallel for
  for (std::size_t at = 0; at < bytes; at += sizeof(std::uint64_t)) {
    std::uint64_t bits = (at + 1 + (seed << 48)) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    bits ^= bits >> 31;
    std::memcpy(static_cast<char*>(buffer.data()) + at, &bits, std::min(sizeof bits, bytes - at));
  }
}

// Times `work` on `bytes` bytes, as the mean of enough calls to make a small one measurable. The
// clock is stopped for `reset`, which precedes each.
template <class Work, class Reset = void (*)()>
Timer timer(std::size_t bytes, const Work& work, Reset reset = [] {}) {
  return [=] {
    using Clock = std::chrono::steady_clock;
    const std::size_t calls = std::clamp<std::size_t>((std::size_t{8} << 20) / bytes, 1, 256);
    std::chrono::duration<double> spent{};
    for (std::size_t call = 0; call < calls; ++call) {
      reset();
      const auto start = Clock::now();
      work();
      spent += Clock::now() - start;
    }
    return spent.count() / static_cast<double>(calls);
  };
}

inline void parallel_memcpy(void* to, const void* from, std::size_t bytes) {
#pragma omp parallel if (bytes > (1 << 20))
  {
    const std::size_t first = bytes * omp_get_thread_num() / omp_get_num_threads();
    const std::size_t last = bytes * (omp_get_thread_num() + 1) / omp_get_num_threads();
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first,
                last - first);
  }
}

// Copies each column to `spare`. The C library streams only very long copies, so the device's own
// may be the faster.
inline Timer copy_timer(const std::vector<Buffer>& columns, const Buffer& spare) {
  const std::size_t bytes = columns[0].bytes() * columns.size();
  const Timer plain = timer(bytes, [=] {
    for (const Buffer& in : columns) parallel_memcpy(spare.data(), in.data(), in.bytes());
  });
  const Timer own = timer(bytes, [=] {
    for (const Buffer& in : columns) cpu_stream().copy(in, spare.as(in.type()));
  });
  return [=] { return std::min(plain(), own()); };
}

}  // namespace riffle::bench
