// The wait for a new operator. Its peer is the time allowed.
#include <fmt/format.h>

#include <chrono>
#include <random>

#include "bench/cuda/races.h"

namespace riffle::bench {
namespace {

// From the call to the result. Each run has a new Runtime, so only the disk remembers a kernel.
Race race_first_use(const Stream& warm, std::int64_t items, std::int64_t buckets, bool cached) {
  const Buffer input = warm.allocate<std::uint32_t>(items);
  const Buffer output = warm.allocate<std::uint32_t>(items);
  const Buffer offsets = warm.allocate<std::int64_t>(buckets + 1);
  fill_random(warm, input, 1);
  warm.synchronize();
  const auto time = [=, salt = std::random_device()()] {
    const Stream stream = Runtime().device("cuda").stream();
    const Op op(fmt::format("(x ^ {}U) % {}", cached ? salt : std::random_device()(), buckets));
    const auto start = std::chrono::steady_clock::now();
    if (buckets == 2) {
      partition_into(stream, input, op, output, offsets);
    } else {
      partition_into(stream, input, Buckets(op, buckets), output, offsets);
    }
    stream.synchronize();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  return {.riffle = time,
          .peers = {{"allowed", [=] { return cached ? 0.005 : 0.5; }}},
          .check = [=] { return checksum(warm, input, false) == checksum(warm, output, false); }};
}

void add_first_use_races() {
  const Stream& stream = cuda_stream();
  for (const std::int64_t buckets : {2, 256}) {
    for (const std::int64_t items : {kSmall, kLarge / 16}) {
      for (const bool cached : {false, true}) {
        add_race(fmt::format("first_use/{}/u32/{}/{}", buckets, size_name(items),
                             cached ? "disk" : "new"),
                 1, [=] { return race_first_use(stream, items, buckets, cached); });
      }
    }
  }
}

const Suite kSuite(add_first_use_races);

}  // namespace
}  // namespace riffle::bench
