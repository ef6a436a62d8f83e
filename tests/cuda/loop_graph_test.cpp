// parallel_for in the caller's graphs.
#include <numeric>
#include <thread>

#include "samples/nests.h"
#include "tests/cuda/fixture.h"

namespace riffle::test {
namespace {

constexpr int kRows = 20;
constexpr int kColumns = 5003;
constexpr int kItems = kRows * kColumns;

std::vector<float> counting_from(int first) {
  std::vector<float> items(kItems);
  std::iota(items.begin(), items.end(), static_cast<float>(first));
  return items;
}

// Adds its row's number to each item, with the rows spread over streams.
void add_rows(const Stream& stream, const Buffer& items) {
  static const LoopNest nest("add_rows",
                             Loop("i", kRows, Scope::cudastream,
                                  {Loop("j", "n", GpuSchedule{}, "items[i * n + j] += i;")}));
  parallel_for(stream, nest, {{"n", kColumns}, {"items", writable(items)}});
}

TEST_F(Cuda, ReplaysLoopsAndPrimitivesWithNewData) {
  const Stream stream = device().stream(native);
  const Buffer input = stream.allocate<float>(kItems);
  const Buffer turned = stream.allocate<float>(kItems);
  const Buffer chosen = stream.allocate<float>(kItems);
  const Buffer count = stream.allocate<std::int64_t>(1);
  const Graph graph(native, [&] {
    add_rows(stream, input);
    parallel_for(
        stream, samples::transpose(),
        {{"rows", kRows}, {"columns", kColumns}, {"in", input}, {"out", writable(turned)}});
    select_into(stream, turned, Op::less(0), chosen, count);
    add_rows(stream, input);
  });
  EXPECT_EQ(graph.roots(), 8U);  // The streams' first kernels are concurrent.

  for (const int first : {-30'000, -70'000}) {
    const std::vector<float> items = counting_from(first);
    stream.upload(items.data(), input);
    graph.replay();
    std::vector<float> expected;
    for (int at = 0; at < kItems; ++at) {
      const float item = items[at % kRows * kColumns + at / kRows] + static_cast<float>(at % kRows);
      if (item < 0) expected.push_back(item);
    }
    EXPECT_EQ(stream.download<float>(chosen.slice(0, stream.read(count))), expected);
    EXPECT_EQ(stream.download<float>(input).back(), items.back() + 2 * (kRows - 1));
  }
}

TEST_F(Cuda, KeepsOtherStreamsLoopsOutOfACapture) {
  const Stream stream = device().stream(native);
  const Buffer captured = stream.upload(counting_from(0));
  std::vector<std::pair<Stream, Buffer>> others;
  for (int other = 0; other < 6; ++other) {
    const Stream own = device().stream();
    others.emplace_back(own, own.upload(counting_from(0)));
  }
  const Graph graph(native, [&] {
    add_rows(stream, captured);
    std::thread([&] {
      for (const auto& [own, items] : others) add_rows(own, items);
    }).join();
  });
  for (int replay = 0; replay < 3; ++replay) graph.replay();
  EXPECT_EQ(stream.download<float>(captured).back(), kItems - 1 + 4 * (kRows - 1));
  for (const auto& [own, items] : others) {
    EXPECT_EQ(own.download<float>(items).back(), kItems - 1 + 2 * (kRows - 1));
  }
}

}  // namespace
}  // namespace riffle::test
