// parallel_for beside the same kernels written in CUDA, and beside a bare launch.
#include <fmt/format.h>

#include <chrono>

#include "bench/cuda/loop_peers.h"
#include "bench/cuda/races.h"
#include "samples/nests.h"

namespace riffle::bench {
namespace {

constexpr double kWithinFivePercent = 1 / 1.05;

// An input and an output, of small random numbers.
struct Arrays {
  explicit Arrays(std::int64_t items)
      : in(cuda_stream().allocate<float>(items)), out(cuda_stream().allocate<float>(items)) {
    fill_small_floats(cuda_stream(), in, 1);
    fill_small_floats(cuda_stream(), out, 2);
  }

  bool agree(const Enqueue& ours, const Enqueue& theirs) const {
    const auto result = [&](const Enqueue& call) {
      fill_small_floats(cuda_stream(), out, 2);
      call();
      return checksum(cuda_stream(), out, true);
    };
    return result(ours) == result(theirs);
  }

  Race race(const Enqueue& ours, const DirectKernels& direct) const {
    const auto time = [&](const Enqueue& call) {
      return device_timer(cuda_stream(), in.size(), call);
    };
    return {.riffle = time(ours),
            .peers = {{"cuda_32_bit", time(direct[0])}, {"cuda_64_bit", time(direct[1])}},
            .copy = time([*this] { cuda_stream().copy(in, out); }),
            .check = [=, *this] { return agree(ours, direct[0]); }};
  }

  Buffer in;
  Buffer out;
};

Enqueue call_saxpy(const Arrays& data) {
  return [data, nest = samples::saxpy()] {
    parallel_for(cuda_stream(), nest,
                 {{"n", data.in.size()}, {"a", 2.0F}, {"x", data.in}, {"y", writable(data.out)}});
  };
}

Race race_saxpy(std::int64_t items) {
  const Arrays data(items);
  return data.race(call_saxpy(data), direct_saxpy(cuda_stream(), 2, data.in, data.out));
}

Race race_stencil(int rows, int columns) {
  const Arrays data(std::int64_t{rows + 2} * (columns + 2));
  const auto ours = [=, nest = samples::stencil()] {
    parallel_for(
        cuda_stream(), nest,
        {{"height", rows}, {"width", columns}, {"from", data.in}, {"to", writable(data.out)}});
  };
  return data.race(ours, direct_stencil(cuda_stream(), rows, columns, data.in, data.out));
}

Race race_transpose(int rows, int columns) {
  const Arrays data(std::int64_t{rows} * columns);
  const auto ours = [=, nest = samples::transpose()] {
    parallel_for(
        cuda_stream(), nest,
        {{"rows", rows}, {"columns", columns}, {"in", data.in}, {"out", writable(data.out)}});
  };
  return data.race(ours, direct_transpose(cuda_stream(), rows, columns, data.in, data.out));
}

// The host's time for a call, in batches too short to fill the driver's queue.
Timer host_timer(Enqueue call) {
  return [call = std::move(call)] {
    constexpr int kBatches = 20;
    constexpr int kCalls = 200;
    std::chrono::duration<double> spent{};
    for (int batch = 0; batch < kBatches; ++batch) {
      cuda_stream().synchronize();
      const auto start = std::chrono::steady_clock::now();
      for (int done = 0; done < kCalls; ++done) call();
      spent += std::chrono::steady_clock::now() - start;
    }
    return spent.count() / (kBatches * kCalls);
  };
}

Race race_launch() {
  constexpr double kAllowedSeconds = 0.5e-6;
  const Arrays data(256);
  const Enqueue ours = call_saxpy(data);
  const Enqueue bare = bare_launch(cuda_stream(), 2, data.in, data.out);
  return {
      .riffle = host_timer(ours),
      .peers = {{"bare_plus_0.5", [time = host_timer(bare)] { return time() + kAllowedSeconds; }}},
      .check = [=] { return data.agree(ours, bare); }};
}

void add_loop_races() {
  for (const std::int64_t items : {kLarge, std::int64_t{100'000'007}, kLarge / 64, kSmall}) {
    add_race("loops/saxpy/" + size_name(items), kWithinFivePercent,
             [=] { return race_saxpy(items); });
  }
  for (const auto& shape : {std::array{16384, 16384},
                            {9001, 12007},
                            {400'009, 250},
                            {2500, 2500},
                            {2048, 2048},
                            {1024, 1024},
                            {256, 256}}) {
    const std::string name = fmt::format("{}x{}", shape[0], shape[1]);
    add_race("loops/stencil/" + name, kWithinFivePercent,
             [=] { return race_stencil(shape[0], shape[1]); });
    add_race("loops/transpose/" + name, kWithinFivePercent,
             [=] { return race_transpose(shape[0], shape[1]); });
  }
  add_race("loops/launch", 1, race_launch);
}

const Suite kSuite(add_loop_races);

}  // namespace
}  // namespace riffle::bench
