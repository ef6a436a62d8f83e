// What the CUDA benchmark's rows share.
#pragma once

#include <string>

#include "bench/cuda/peers.h"
#include "bench/harness.h"

namespace riffle::bench {

// Times by device events. Short calls run back to back, so their time includes the host's share.
Timer device_timer(const Stream& stream, std::int64_t items, Enqueue call);

// "2^20", or the plain number.
std::string size_name(std::int64_t items);

Type unsigned_type(std::size_t bytes);

void add_two_way_races(const Stream& stream);

}  // namespace riffle::bench
