// Counts the triangles of a random graph, and checks the count with a plain loop.
#include <riffle/reduce.h>
#include <riffle/riffle.h>
#include <riffle/sparse.h>

#include <cinttypes>
#include <cstdio>
#include <random>
#include <set>
#include <vector>

namespace {

constexpr int kVertices = 4000;

std::int64_t count_plainly(const std::vector<int>& from, const std::vector<int>& to) {
  std::vector<std::set<int>> below(kVertices);
  for (std::size_t edge = 0; edge < from.size(); ++edge) {
    const auto [low, high] = std::minmax(from[edge], to[edge]);
    if (low != high) below[high].insert(low);
  }
  std::int64_t triangles = 0;
  for (const std::set<int>& near : below) {
    for (const int middle : near) {
      for (const int low : below[middle]) triangles += near.contains(low) ? 1 : 0;
    }
  }
  return triangles;
}

}  // namespace

int main() try {
  // Low numbers are popular. There are loops and repeats, as in real edge lists.
  std::minstd_rand random(1);
  const auto vertex = [&] { return static_cast<int>(random() % (1 + random() % kVertices)); };
  std::vector<int> from(60'000);
  std::vector<int> to(from.size());
  std::ranges::generate(from, vertex);
  std::ranges::generate(to, vertex);

  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  const auto graph = riffle::Matrix::from_triplets(stream, kVertices, kVertices,
                                                   {stream.upload(from), stream.upload(to)});

  // Each edge (i, j) of L counts the vertices below j that both its ends reach.
  const riffle::Matrix lower = riffle::lower_by_degree(stream, graph);
  const riffle::Matrix closed =
      riffle::masked_product(stream, lower, lower, lower, riffle::Semiring::plus_pair())
          .matrix(stream);
  const std::int64_t triangles =
      stream.read(riffle::reduce(stream, closed.values(), riffle::Monoid::plus()));

  const bool same = triangles == count_plainly(from, to);
  std::printf("device     %s\n", stream.device().info().id.c_str());
  std::printf("edges      %" PRId64 "\n", lower.entries());
  std::printf("triangles  %" PRId64 "\n", triangles);
  std::printf("check      %s a plain loop\n", same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "triangles: %s\n", error.what());
  return 1;
}
