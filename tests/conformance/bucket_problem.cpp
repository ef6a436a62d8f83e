#include "tests/conformance/bucket_problem.h"

#include <algorithm>
#include <utility>

#include "tests/conformance/problem.h"

namespace riffle::test {

Rows rows_of(std::int64_t count, const std::function<std::int64_t(std::int64_t)>& at) {
  Rows rows(count);
  for (std::int64_t row = 0; row < count; ++row) rows[row] = at(row);
  return rows;
}

Rows make_ids(std::int64_t rows, std::int64_t buckets, Random& random, Spread spread) {
  const auto any = [&] { return draw(random, 0, buckets - 1); };
  std::int64_t chosen = any();
  Rows ids = rows_of(rows, [&](std::int64_t row) -> std::int64_t {
    switch (spread) {  // clang-format off
      case Spread::first: return 0;
      case Spread::last: return buckets - 1;
      case Spread::most_in_one: return random() % 100 != 0 ? chosen : any();
      case Spread::cycle: return row % buckets;
      case Spread::runs: return random() % 200 != 0 ? chosen : chosen = any();
      case Spread::two_ends: return random() % 2 != 0 ? 0 : buckets - 1;
      default: return any();
    }  // clang-format on
  });
  if (spread == Spread::sorted) std::sort(ids.begin(), ids.end());
  if (spread == Spread::reversed) std::sort(ids.rbegin(), ids.rend());
  return ids;
}

BucketProblem by_ids(const std::vector<Type>& types, std::int64_t rows, std::int64_t buckets,
                     Random& random, Spread spread) {
  BucketProblem problem{random_table(types, rows, random), Buckets::ids(buckets),
                        make_ids(rows, buckets, random, spread)};
  problem.columns.front() = integer_column(types.front(), problem.ids);
  return problem;
}

BucketProblem by_unmoved_ids(Type id_type, const std::vector<Type>& types, std::int64_t rows,
                             std::int64_t buckets, Random& random) {
  BucketProblem problem = by_ids({id_type}, rows, buckets, random);
  problem.keys = std::exchange(problem.columns, random_table(types, rows, random));
  return problem;
}

std::vector<Type> pair_table() { return {Scalar::int32, Scalar::uint32}; }

std::vector<Type> mixed_id_table() {
  std::vector<Type> types = mixed_table();
  types.insert(types.begin(), Scalar::uint16);
  return types;
}

}  // namespace riffle::test
