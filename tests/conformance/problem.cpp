#include "tests/conformance/problem.h"

namespace riffle::test {
namespace {

Selection make_mask(Pattern pattern, std::int64_t rows, Random& random) {
  const std::int64_t chosen = draw(random, 0, std::max<std::int64_t>(rows - 1, 0));
  bool in_run = false;
  return mask_of(rows, [&](std::int64_t row) {
    switch (pattern) {  // clang-format off
      case Pattern::half: return random() % 2 == 0;
      case Pattern::none: return false;
      case Pattern::all: return true;
      case Pattern::first: return row == 0;
      case Pattern::last: return row == rows - 1;
      case Pattern::one: return row == chosen;
      case Pattern::all_but_one: return row != chosen;
      case Pattern::few: return random() % 100 == 0;
      case Pattern::most: return random() % 100 != 0;
      case Pattern::alternate: return row % 2 == 0;
      case Pattern::runs: break;
    }  // clang-format on
    if (draw(random, 0, rows / 8) == 0) in_run = !in_run;
    return in_run;
  });
}

}  // namespace

Selection mask_of(std::int64_t rows, const std::function<bool(std::int64_t)>& selects) {
  Selection mask(rows);
  for (std::int64_t row = 0; row < rows; ++row) mask[row] = selects(row) ? 1 : 0;
  return mask;
}

Problem make_problem(const std::vector<Type>& types, std::int64_t rows, Random& random,
                     Pattern pattern) {
  static_assert(std::endian::native == std::endian::little);
  const std::size_t width = types.front().bytes();
  Problem problem{random_table(types, rows, random), Op::less(std::uint64_t{1} << (8 * width - 1)),
                  make_mask(pattern, rows, random)};
  for (std::int64_t row = 0; row < rows; ++row) {
    std::uint8_t& top = problem.columns.front().at(row)[width - 1];
    top = (top & 0x7f) | (problem.selected[row] != 0 ? 0 : 0x80);
  }
  return problem;
}

std::vector<Type> plain_table() { return {Scalar::uint32}; }

std::vector<Type> mixed_table() {
  return {Scalar::uint8, Scalar::float64, Scalar::int16, Type::record(3),
          Type::row(Scalar::float32, 3)};
}

}  // namespace riffle::test
