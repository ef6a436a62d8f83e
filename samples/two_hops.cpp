// For each direct flight, finds the cheapest way with one stop, by a product over min_plus.
#include <riffle/riffle.h>
#include <riffle/sparse.h>

#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

int main() try {
  constexpr int kAirports = 400;
  std::minstd_rand random(1);
  std::vector<int> from;
  std::vector<int> to;
  std::vector<float> fares;
  std::vector direct(kAirports, std::vector(kAirports, INFINITY));
  while (fares.size() < 12'000) {
    from.push_back(static_cast<int>(random() % kAirports));
    to.push_back(static_cast<int>((from.back() + 1 + random() % (kAirports - 1)) % kAirports));
    fares.push_back(static_cast<float>(20 + random() % 500));
    float& best = direct[from.back()][to.back()];
    best = std::min(best, fares.back());
  }

  // Where several airlines fly a route, the lowest fare counts.
  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  const auto flights = riffle::Matrix::from_triplets(
      stream, kAirports, kAirports, {stream.upload(from), stream.upload(to), stream.upload(fares)},
      riffle::Monoid::min());

  // Row j of the transpose has the flights into j. A route with no such way is left out.
  const riffle::Product product = riffle::masked_product(
      stream, flights, riffle::transpose(stream, flights), flights, riffle::Semiring::min_plus());
  const riffle::Triplets ways = riffle::triplets(stream, product.matrix(stream));
  from = stream.download<int>(ways.rows);
  to = stream.download<int>(ways.columns);
  fares = stream.download<float>(ways.values);

  bool same = true;
  std::size_t found = 0;
  int cheaper = 0;
  for (int i = 0; i < kAirports; ++i) {
    for (int j = 0; j < kAirports; ++j) {
      if (std::isinf(direct[i][j])) continue;
      float best = INFINITY;
      for (int k = 0; k < kAirports; ++k) best = std::min(best, direct[i][k] + direct[k][j]);
      if (std::isinf(best)) continue;
      same &= found < fares.size() && from[found] == i && to[found] == j && fares[found] == best;
      cheaper += best < direct[i][j] ? 1 : 0;
      ++found;
    }
  }
  same &= found == fares.size();
  std::printf("device   %s\n", stream.device().info().id.c_str());
  std::printf("routes   %zu have a way with one stop, and for %d it is cheaper\n", found, cheaper);
  std::printf("check    %s a plain loop\n", same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "two-hops: %s\n", error.what());
  return 1;
}
