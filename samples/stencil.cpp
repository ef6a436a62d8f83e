// Heat spreads over a plate whose border is fixed, with the stencil of nests.h.
#include <riffle/riffle.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

#include "nests.h"

namespace {

constexpr int kRows = 203;
constexpr int kColumns = 301;
constexpr int kSteps = 4;

std::vector<float> plain_step(const std::vector<float>& from) {
  std::vector<float> to = from;
  for (int row = 1; row < kRows - 1; ++row) {
    for (int at = row * kColumns + 1; at < (row + 1) * kColumns - 1; ++at) {
      to[at] = 0.25F * (from[at - kColumns] + from[at - 1] + from[at + 1] + from[at + kColumns]);
    }
  }
  return to;
}

}  // namespace

int main() try {
  std::vector<float> plate(std::size_t{kRows} * kColumns);
  std::minstd_rand random(1);
  std::ranges::generate(plate, [&] { return static_cast<float>(random() % 1000) / 10; });

  const riffle::LoopNest stencil = riffle::samples::stencil();
  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  riffle::Buffer from = stream.upload(plate);
  riffle::Buffer to = stream.upload(plate);
  for (int step = 0; step < kSteps; ++step) {
    parallel_for(
        stream, stencil,
        {{"height", kRows - 2}, {"width", kColumns - 2}, {"from", from}, {"to", writable(to)}});
    std::swap(from, to);
    plate = plain_step(plate);
  }

  const bool same = stream.download<float>(from) == plate;
  std::printf("the stencil on %s %s plain loops\n", stream.device().info().id.c_str(),
              same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "stencil: %s\n", error.what());
  return 1;
}
