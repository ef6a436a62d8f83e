// Transposes a matrix, with the tiled loops of nests.h.
#include <riffle/riffle.h>

#include <cstdio>
#include <numeric>
#include <vector>

#include "nests.h"

int main() try {
  constexpr int kRows = 333;  // Neither is a whole number of tiles.
  constexpr int kColumns = 517;
  std::vector<float> matrix(std::size_t{kRows} * kColumns);
  std::iota(matrix.begin(), matrix.end(), 0.0F);

  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  const riffle::Buffer in = stream.upload(matrix);
  const riffle::Buffer out = stream.allocate<float>(in.size());
  parallel_for(stream, riffle::samples::transpose(),
               {{"rows", kRows}, {"columns", kColumns}, {"in", in}, {"out", writable(out)}});

  std::vector<float> expected(matrix.size());
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      expected[column * kRows + row] = matrix[row * kColumns + column];
    }
  }
  const bool same = stream.download<float>(out) == expected;
  std::printf("the transpose on %s %s plain loops\n", stream.device().info().id.c_str(),
              same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "transpose: %s\n", error.what());
  return 1;
}
