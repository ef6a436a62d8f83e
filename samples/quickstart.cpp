// Partitions an array on the best device, and checks the result against the standard library.
#include <riffle/riffle.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <vector>

namespace {

void show(const char* label, const float* prices) {
  std::printf("%-9s", label);
  for (int i = 0; i < 8; ++i) std::printf(" %5.2f", prices[i]);
  std::puts(" ...");
}

}  // namespace

int main() try {
  constexpr float kLimit = 9.5F;
  std::vector<float> prices(std::size_t{1} << 24);
  std::minstd_rand random(1);
  std::ranges::generate(prices, [&] { return static_cast<float>(random() % 2000) / 100; });

  const riffle::Runtime runtime;
  const riffle::Stream stream = runtime.device("auto").stream();
  const riffle::Buffer input = stream.upload(prices);
  const riffle::Op cheap = riffle::Op("x < limit").with("limit", kLimit);

  // The first call compiles the operator, or loads it from the cache, so time a second one.
  const riffle::Partitioned result = riffle::partition(stream, input, cheap);
  const riffle::Event start = stream.record();
  riffle::partition_into(stream, input, cheap, result.columns, result.offsets);
  const double seconds = stream.record().seconds_since(start);

  const auto output = stream.download<float>(result.columns[0]);
  const std::int64_t selected = stream.download<std::int64_t>(result.offsets)[1];
  const riffle::DeviceInfo device = stream.device().info();
  std::printf("device    %s (%s)\n", device.id.c_str(), device.name.c_str());
  show("input", prices.data());
  show("x < 9.5", output.data());
  show("the rest", output.data() + selected);
  std::printf("selected  %" PRId64 " of %zu\n", selected, output.size());
  std::printf("speed     %.3f ms, %.1f GB/s\n", seconds * 1e3,
              static_cast<double>(input.bytes()) / seconds / 1e9);

  const auto rest =
      std::stable_partition(prices.begin(), prices.end(), [](float x) { return x < kLimit; });
  const bool same = output == prices && selected == rest - prices.begin();
  std::printf("check     %s std::stable_partition\n", same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "quickstart: %s\n", error.what());
  return 1;
}
