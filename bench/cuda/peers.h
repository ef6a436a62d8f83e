// CUB's algorithms and the data helpers, behind plain functions so that only one file needs nvcc.
// Items are unsigned integers of 1, 2, 4 or 8 bytes, and all pointers are to device memory.
#pragma once

#include <cstdint>
#include <functional>

#include "riffle/riffle.h"

namespace riffle::bench {

// Enqueues one call, with its scratch already allocated.
using Enqueue = std::function<void()>;

void fill_random(const Stream& stream, const Buffer& items, std::uint64_t seed);

// A hash of the items that also covers their order if `ordered`.
std::uint64_t checksum(const Stream& stream, const Buffer& items, bool ordered);

// Each selects the items below `limit`, and writes their number, an int64, to `count`.
struct CubTask {
  Stream stream;
  Buffer input;
  Buffer output;
  Buffer count;
  std::uint64_t limit;
};

Enqueue cub_partition(const CubTask& task);
// The same, and a kernel that turns the rest back into input order.
Enqueue cub_stable_partition(const CubTask& task);
Enqueue cub_select(const CubTask& task);
Enqueue cub_count(const CubTask& task);
// DevicePartition::Flagged and DeviceSelect::Flagged, with one byte for a flag; `limit` is unused.
Enqueue cub_partition_flagged(const CubTask& task, const Buffer& flags);
Enqueue cub_select_flagged(const CubTask& task, const Buffer& flags);
// Writes 1 to `flags` for each item below `limit`, and otherwise 0.
void flag_items(const CubTask& task, const Buffer& flags);

const char* cub_version();

}  // namespace riffle::bench
