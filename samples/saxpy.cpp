// y = a * x + y, with the loop of nests.h.
#include <riffle/riffle.h>

#include <cstdio>
#include <numeric>
#include <vector>

#include "nests.h"

int main() try {
  constexpr int kItems = 100'003;
  std::vector<float> host_x(kItems);
  std::iota(host_x.begin(), host_x.end(), 0.0F);
  std::vector<float> host_y(host_x.rbegin(), host_x.rend());

  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  const riffle::Buffer x = stream.upload(host_x);
  const riffle::Buffer y = stream.upload(host_y);
  parallel_for(stream, riffle::samples::saxpy(),
               {{"n", kItems}, {"a", 2.5F}, {"x", x}, {"y", writable(y)}});

  for (int i = 0; i < kItems; ++i) host_y[i] += 2.5F * host_x[i];
  const bool same = stream.download<float>(y) == host_y;
  std::printf("saxpy on %s %s a plain loop\n", stream.device().info().id.c_str(),
              same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "saxpy: %s\n", error.what());
  return 1;
}
