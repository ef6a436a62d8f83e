#include "tests/conformance/bucket_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace riffle::test {
namespace {

// The number of rows, if every id is in range.
std::int64_t first_bad_row(const BucketProblem& problem) {
  const auto bad = [&](std::int64_t id) { return id < 0 || id >= problem.buckets.count(); };
  return std::ranges::find_if(problem.ids, bad) - problem.ids.begin();
}

}  // namespace

Rows usual_counts(const Variant& variant) {
  const bool rare = variant.name == kPermutationUnordered.name;
  return scaled(rare ? Rows{kFewBuckets} : Rows{kFewBuckets, kManyBuckets},
                Rows{kFewBuckets, 256, kManyBuckets, 65'536});
}

BucketCall::BucketCall(Stream stream, const Variant& variant, const BucketProblem& problem,
                       const Setup& setup)
    : stream_(std::move(stream)),
      variant_(variant),
      problem_(problem),
      allocating_(setup.outputs == Outputs::allocated),
      description_(
          describe(fmt::format("{} into {} buckets", variant.name, problem.buckets.count()),
                   problem.columns.empty() ? problem.keys : problem.columns, setup)),
      arena_(stream_, setup.skew),
      inputs_(arena_.place(problem.columns)),
      buckets_(problem.keys.empty() ? problem.buckets
                                    : problem.buckets.on(arena_.place(problem.keys))),
      options_{.order = variant.order, .tuning = setup.tuning} {
  if (setup.own_scratch) {
    const Shape shape{shape_of(inputs_).columns, problem.rows()};
    options_.scratch = arena_.scratch(
        scratch_bytes(stream_.device(), variant.primitive, shape, buckets_, options_));
  }
  if (allocating_) return;

  const bool counts = variant.primitive == Primitive::histogram;
  sizes_ = arena_.allocate(Scalar::int64, buckets_.count() + (counts ? 0 : 1)).buffer();
  const std::int64_t room = problem.rows() + (setup.outputs == Outputs::longer ? 37 : 0);
  if (variant.moves_columns()) {
    output_guards_ = arena_.allocate_like(problem.columns, room);
  } else if (!counts) {
    output_guards_ = {arena_.allocate(Scalar::int64, room)};
  }
  outputs_ = buffers_of(output_guards_);
}

void BucketCall::run() { allocating_ ? run_allocating() : run_into(); }

void BucketCall::run_into() {
  if (variant_.moves_columns()) {
    partition_into(stream_, inputs_, buckets_, outputs_, sizes_, options_);
  } else if (variant_.primitive == Primitive::permutation) {
    permutation_into(stream_, inputs_, buckets_, outputs_.front(), sizes_, options_);
  } else {
    histogram_into(stream_, inputs_, buckets_, sizes_, options_);
  }
}

void BucketCall::run_allocating() {
  if (variant_.moves_columns()) {
    const Partitioned result = partition(stream_, inputs_, buckets_, options_);
    outputs_ = result.columns;
    sizes_ = result.offsets;
  } else if (variant_.primitive == Primitive::permutation) {
    const Permutation result = permutation(stream_, inputs_, buckets_, options_);
    outputs_ = {result.rows};
    sizes_ = result.offsets;
  } else {
    sizes_ = histogram(stream_, inputs_, buckets_, options_);
  }
  for (const Buffer& output : outputs_) EXPECT_EQ(output.size(), problem_.rows());
}

void BucketCall::verify() const {
  SCOPED_TRACE(description_);
  const bool counts = variant_.primitive == Primitive::histogram;
  Rows sizes(buckets_.count());
  for (const std::int64_t id : problem_.ids) ++sizes[id];
  if (!counts) {
    sizes.push_back(0);
    std::exclusive_scan(sizes.begin(), sizes.end(), sizes.begin(), std::int64_t{0});
  }
  ASSERT_TRUE(same_rows({download(stream_, sizes_)}, {column_of(sizes)}))
      << (counts ? "in the sizes" : "in the offsets");
  if (!counts) verify_rows(sizes);
  EXPECT_TRUE(same_rows(download(stream_, inputs_, problem_.rows()), problem_.columns));
  EXPECT_TRUE(arena_.intact());
}

void BucketCall::verify_rows(const Rows& offsets) const {
  Rows order = rows_of(problem_.rows(), std::identity{});
  std::ranges::stable_sort(order, {}, [&](std::int64_t row) { return problem_.ids[row]; });
  const Table expected =
      variant_.moves_columns() ? gather(problem_.columns, order) : Table{column_of(order)};
  const Table actual = download(stream_, outputs_, problem_.rows());
  if (variant_.order == Order::stable) {
    EXPECT_TRUE(same_rows(actual, expected));
  } else {
    for (std::int64_t id = 0; id < buckets_.count(); ++id) {
      ASSERT_TRUE(same_rows_in_any_order(actual, expected, offsets[id], offsets[id + 1]))
          << "in bucket " << id;
    }
  }
  for (const Guarded& guard : output_guards_) {
    EXPECT_TRUE(guard.written_within(stream_, problem_.rows()));
  }
}

void BucketCall::verify_fault() const {
  SCOPED_TRACE(description_);
  const std::int64_t row = first_bad_row(problem_);
  EXPECT_REFUSED(stream_.synchronize(), fmt::format("row {} ", row),
                 fmt::format("id {},", problem_.ids.at(row)),
                 fmt::format(" {} buckets", buckets_.count()));
  EXPECT_TRUE(same_rows(download(stream_, inputs_, problem_.rows()), problem_.columns));
  EXPECT_TRUE(arena_.intact());
}

void check(const Stream& stream, const Variant& variant, const BucketProblem& problem,
           const Setup& setup) {
  if (testing::Test::HasFailure()) return;
  if_supported([&] {
    BucketCall call(stream, variant, problem, setup);
    call.run();
    first_bad_row(problem) < problem.rows() ? call.verify_fault() : call.verify();
  });
}

}  // namespace riffle::test
