// What needs the CUDA runtime: the caller's memory and streams, graphs, and a busy GPU.
#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "riffle/sparse.h"
#include "tests/cuda/fixture.h"

namespace riffle::test {
namespace {

using Items = std::vector<std::uint32_t>;

constexpr std::uint32_t kHalf = 1U << 31;

Items random_items(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Items items(count);
  std::ranges::generate(items, random);
  return items;
}

Items partitioned(Items items) {
  std::ranges::stable_partition(items, [](std::uint32_t item) { return item < kHalf; });
  return items;
}

Items sorted_by_low_bits(Items items, int bits) {
  std::ranges::stable_sort(items, {}, [&](std::uint32_t item) { return item % (1U << bits); });
  return items;
}

TEST_F(Cuda, TakesTheCallersMemoryAndStream) {
  const Items items = random_items(100'003, 1);
  const std::size_t bytes = items.size() * sizeof items[0];
  const auto rows = std::ssize(items);
  void* input = nullptr;
  void* output = nullptr;
  ASSERT_EQ(cudaMalloc(&input, bytes), cudaSuccess);
  ASSERT_EQ(cudaMallocHost(&output, bytes), cudaSuccess);
  ASSERT_EQ(cudaMemcpyAsync(input, items.data(), bytes, cudaMemcpyDefault, native), cudaSuccess);

  const Stream stream = device().stream(native);
  partition_into(stream, device().view(input, Scalar::uint32, rows), Op::less(kHalf),
                 device().view(output, Scalar::uint32, rows), stream.allocate<std::int64_t>(3));
  ASSERT_EQ(cudaStreamSynchronize(native), cudaSuccess);
  const auto* result = static_cast<const std::uint32_t*>(output);
  EXPECT_EQ(Items(result, result + rows), partitioned(items));
  EXPECT_THROW(device().view(items.data(), rows), Error);
  cudaFree(input);
  cudaFreeHost(output);
}

TEST_F(Cuda, ShowsAFaultToALaterWrapperOfTheStream) {
  const Buffer ids = device().stream(native).upload(Items{0, 7, 1});
  histogram(device().stream(native), ids, Buckets::ids(2));
  EXPECT_THROW(device().stream(native).synchronize(), Error);
  EXPECT_NO_THROW(device().stream(native).synchronize());
}

TEST_F(Cuda, GivesScratchBackToThePool) {
  const auto free_bytes = [] {
    device().trim();
    std::size_t free = 0;
    std::size_t total = 0;
    cudaMemGetInfo(&free, &total);
    return free;
  };
  const Stream stream = device().stream(native);
  const Buffer input = stream.allocate<std::uint32_t>(1 << 26);
  stream.fill(input, 1);
  const std::size_t before = free_bytes();
  partition(stream, input, Buckets::bits(0, 10));
  EXPECT_GT(free_bytes() + input.bytes() / 2, before);
}

TEST_F(Cuda, ReplaysAGraphOfScansAndReductions) {
  for (const std::int64_t rows : {50'001, 9'000'011}) {
    const Stream stream = device().stream(native);
    const Buffer input = stream.upload(random_items(rows, 0));
    const Buffer sums = stream.allocate<std::uint32_t>(rows);
    const Buffer total = stream.allocate<std::uint64_t>(1);
    const auto calls = [&] {
      inclusive_scan_into(stream, input, Monoid::plus(), sums);
      reduce_into(stream, input, Monoid::plus(), total);
    };
    calls();

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&ready, graph, 0), cudaSuccess);

    // In the second round the tile states' generation wraps.
    for (const int replays : {1, rows < 100'000 ? 17'000 : 2, 1}) {
      Items items = random_items(rows, replays);
      stream.upload(items.data(), input);
      for (int done = 0; done < replays; ++done) {
        ASSERT_EQ(cudaGraphLaunch(ready, native), cudaSuccess);
      }
      EXPECT_EQ(stream.read<std::uint64_t>(total),
                std::accumulate(items.begin(), items.end(), std::uint64_t{0}));
      std::partial_sum(items.begin(), items.end(), items.begin());
      EXPECT_EQ(stream.download<std::uint32_t>(sums), items);
    }
    cudaGraphExecDestroy(ready);
    cudaGraphDestroy(graph);
  }
}

TEST_F(Cuda, WorksOnAThreadWithNoContext) {
  const Items items = random_items(5000, 2);
  std::thread([&] {
    const Stream stream = device().stream(nullptr);
    const Partitioned result = partition(stream, stream.upload(items), Op::less(kHalf));
    EXPECT_EQ(stream.download<std::uint32_t>(result.columns[0]), partitioned(items));
  }).join();
}

TEST_F(Cuda, ReplaysAGraphWithNewDataBetweenOtherCalls) {
  for (const std::int64_t rows : {50'001, 5'000'011}) {
    const Stream stream = device().stream(native);
    const auto column = [&] { return stream.allocate<std::uint32_t>(rows); };
    const Buffer input = column();
    const Buffer halves = column();
    const Buffer chosen = column();
    const Buffer buckets = column();
    const Buffer offsets = stream.allocate<std::int64_t>(1025);
    const Graph graph(native, [&] {
      partition_into(stream, input, Op::less(kHalf), halves, offsets.slice(0, 3));
      partition_into(stream, input, Buckets::bits(0, 10), buckets, offsets);
      select_into(stream, input, Op::less(kHalf), chosen, offsets.slice(0, 1));
    });

    for (unsigned seed = 1; seed <= 3; ++seed) {
      // A longer call makes the stream's pool grow, which must not take memory from the graph.
      const Buffer longer = stream.allocate<std::uint32_t>(rows * 2 * seed);
      stream.fill(longer, 0xff);
      partition(stream, longer, Buckets::bits(0, 10));
      device().trim();

      const Items items = random_items(rows, seed);
      stream.upload(items.data(), input);
      graph.replay();
      const Items expected = partitioned(items);
      const std::int64_t selected = stream.read(offsets.slice(0, 1));
      EXPECT_EQ(stream.download<std::uint32_t>(halves), expected);
      EXPECT_EQ(stream.download<std::uint32_t>(buckets), sorted_by_low_bits(items, 10));
      ASSERT_EQ(selected, std::ranges::count_if(items, [](auto item) { return item < kHalf; }));
      EXPECT_EQ(stream.download<std::uint32_t>(chosen.slice(0, selected)),
                Items(expected.begin(), expected.begin() + selected));
    }
  }
}

TEST_F(Cuda, ReplaysAMaskedProduct) {
  // Each vertex points at the two before it, so each row but the first two closes one triangle.
  constexpr int kRows = 100'000;
  std::vector<int> offsets{0, 0, 1};
  std::vector<int> indices{0};
  for (int row = 2; row < kRows; ++row) {
    indices.insert(indices.end(), {row - 2, row - 1});
    offsets.push_back(static_cast<int>(indices.size()));
  }
  const Stream stream = device().stream(native);
  const Matrix band =
      Matrix::csr(stream, kRows, kRows, stream.upload(offsets), stream.upload(indices),
                  stream.upload(std::vector(indices.size(), 1.F)));
  const Product product = masked_product(stream, band, band, band, Semiring::plus_times());
  const Graph graph(native, [&] {
    masked_product_into(stream, band, band, band, Semiring::plus_times(), product);
  });

  for (const float value : {2.F, 3.F}) {
    // Neither may take the graph's temporaries away.
    masked_product(stream, band, band, band, Semiring::plus_times());
    device().trim();
    stream.upload(std::vector(indices.size(), value).data(), band.values());
    stream.fill(product.count, 0);
    graph.replay();
    EXPECT_EQ(stream.download<float>(product.matrix(stream).values()),
              std::vector(kRows - 2, value * value));
  }
}

TEST_F(Cuda, EndsWhileOtherWorkFillsTheGpu) {
  const Op slow = Op("churn(x) == 0", R"(
      uint32_t churn(uint32_t value) {
        for (int step = 0; step < 20000; ++step) value = (value ^ value >> 15) * 2654435761U + 1;
        return value;
      })");
  const Stream other = device().stream();
  const Stream stream = device().stream(native);
  const DeviceInfo info = device().info();
  // These blocks leave room for only a few of the partition's.
  const Options crowding{.tuning = {{"block_threads", "1024"}, {"items_per_thread", "1"}}};
  const Buffer ballast = other.upload(random_items((2 * info.multiprocessors - 1) * 1024, 3));
  const Buffer tally = count(other, ballast, slow, crowding);

  for (const std::size_t rows : {400'009, 9'000'011}) {
    const Items items = random_items(rows, 4);
    const Buffer input = stream.upload(items);
    const Partitioned result = partition(stream, input, Op::less(kHalf));
    stream.fill(result.columns[0], 0);
    for (int queued = 0; queued < 50; ++queued) count_into(other, ballast, slow, tally, crowding);
    for (int call = 0; call < 20; ++call) {
      partition_into(stream, input, Op::less(kHalf), result.columns, result.offsets);
    }
    EXPECT_EQ(stream.download<std::uint32_t>(result.columns[0]), partitioned(items));
  }
}

}  // namespace
}  // namespace riffle::test
