// Inputs for the k-way primitives, with the bucket that each row must go to.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "riffle/buckets.h"
#include "tests/support/table.h"

namespace riffle::test {

struct BucketProblem {
  Table columns;
  Buckets buckets;
  Rows ids;         // Each row's bucket.
  Table keys = {};  // For Buckets::on, if there are any.

  std::int64_t rows() const { return std::ssize(ids); }
};

// The numbers of buckets that most tests use, so that they share kernels: one that a single pass
// serves, and one past that.
inline constexpr std::int64_t kFewBuckets = 13;
inline constexpr std::int64_t kManyBuckets = 1000;

Rows rows_of(std::int64_t count, const std::function<std::int64_t(std::int64_t)>& at);

enum class Spread { uniform, first, last, most_in_one, sorted, reversed, cycle, runs, two_ends };
inline constexpr std::array<std::string_view, 9> kSpreadNames{
    "uniform",  "all in the first", "all in the last", "99% in one",        "sorted",
    "reversed", "in turn",          "in runs",         "the first and last"};

Rows make_ids(std::int64_t rows, std::int64_t buckets, Random& random,
              Spread spread = Spread::uniform);

// Random columns, of which the first holds the ids.
BucketProblem by_ids(const std::vector<Type>& types, std::int64_t rows, std::int64_t buckets,
                     Random& random, Spread spread = Spread::uniform);
// Random columns, and ids that do not move.
BucketProblem by_unmoved_ids(Type id_type, const std::vector<Type>& types, std::int64_t rows,
                             std::int64_t buckets, Random& random);

// Ids, and a second column that shows the order within a bucket.
std::vector<Type> pair_table();
// Ids, and columns of mixed widths.
std::vector<Type> mixed_id_table();

}  // namespace riffle::test
