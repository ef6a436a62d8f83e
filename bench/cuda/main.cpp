// Races Riffle against CUB on the first CUDA device.
#include <fmt/format.h>

#include <bit>

#include "bench/cuda/races.h"

namespace riffle::bench {

const Stream& cuda_stream() {
  static const Stream stream = Runtime().device("cuda").stream();
  return stream;
}

Timer device_timer(const Stream& stream, std::int64_t items, Enqueue call) {
  const std::int64_t calls = std::clamp<std::int64_t>((std::int64_t{1} << 27) / items, 1, 500);
  return [stream, calls, call = std::move(call)] {
    const Event start = stream.record();
    for (std::int64_t done = 0; done < calls; ++done) call();
    return stream.record().seconds_since(start) / static_cast<double>(calls);
  };
}

std::string size_name(std::int64_t items) {
  const auto size = static_cast<std::uint64_t>(items);
  return std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                   : std::to_string(size);
}

Type unsigned_type(std::size_t bytes) { return Type::record(bytes, bytes).scalar(); }

}  // namespace riffle::bench

int main(int argc, char** argv) try {
  fmt::print("{}, CUB {}\n", riffle::bench::cuda_stream().device().info().name,
             riffle::bench::cub_version());
  return riffle::bench::run_races(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
