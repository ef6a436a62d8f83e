// One narrow column, whose items say in their high bits where they came from, stays in order under
// each way of ranking it.
#include "tests/conformance/bucket_call.h"

namespace riffle::test {
namespace {

CONFORMANCE_TEST(buckets_tuning, narrow_items_keep_their_order) {
  const std::vector<Knob> knobs = context.device.knobs();
  const auto ranks = std::ranges::find(knobs, "bucket_ranks", &Knob::name);
  Policy policy;
  if (ranks != knobs.end()) policy = {{"bucket_ranks", "atomic"}, {"bucket_store", "recompute"}};

  for (const int bits : {8, 4}) {
    const Type type = bits == 8 ? Scalar::uint16 : Scalar::uint8;
    for (const Spread spread : {Spread::uniform, Spread::most_in_one, Spread::runs}) {
      const Rows ids = make_ids(some_rows(), 1 << bits, context.random, spread);
      const Rows items = rows_of(
          some_rows(), [&](std::int64_t row) { return row % (1 << bits) << bits | ids[row]; });
      const BucketProblem problem{{integer_column(type, items)}, Buckets::bits(0, bits), ids};
      check(context.stream, kBucketed, problem, {.skew = 3, .tuning = policy});
      if (bits == 8) check(context.stream, kBucketedUnordered, problem, {.tuning = policy});
    }
  }
}

}  // namespace
}  // namespace riffle::test
