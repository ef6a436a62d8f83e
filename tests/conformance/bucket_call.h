// One call of a k-way primitive, checked against std::stable_sort by bucket.
#pragma once

#include "tests/conformance/bucket_problem.h"
#include "tests/conformance/call.h"

namespace riffle::test {

inline constexpr Variant kBucketed{"stable", Primitive::bucket_partition};
inline constexpr Variant kBucketedUnordered{"unordered", Primitive::bucket_partition,
                                            Order::unordered};
inline constexpr Variant kPermutation{"permutation", Primitive::permutation};
inline constexpr Variant kPermutationUnordered{"unordered_permutation", Primitive::permutation,
                                               Order::unordered};
inline constexpr Variant kHistogram{"histogram", Primitive::histogram};
inline constexpr std::array kBucketVariants{kBucketed, kBucketedUnordered, kPermutation,
                                            kPermutationUnordered, kHistogram};

// An odd number of rows that spans many tiles, for tests that make many calls.
inline std::int64_t some_rows() { return scaled(10'007, 200'003); }

// The numbers of buckets at which most tests run a variant.
Rows usual_counts(const Variant& variant);

// The problem must outlive the call.
class BucketCall {
 public:
  // Puts the problem on the device, with guard bytes round every buffer.
  BucketCall(Stream stream, const Variant& variant, const BucketProblem& problem,
             const Setup& setup = {});

  // Queues the primitive, and does not wait.
  void run();
  // Checks the result, the guard bytes, and that the inputs are as they were.
  void verify() const;
  // Checks that the stream throws, naming the first id that is out of range, and that nothing lies
  // outside the outputs.
  void verify_fault() const;

 private:
  void run_into();
  void run_allocating();
  void verify_rows(const Rows& offsets) const;

  Stream stream_;
  Variant variant_;
  const BucketProblem& problem_;
  bool allocating_;
  std::string description_;

  Arena arena_;
  std::vector<Buffer> inputs_;
  Buckets buckets_;
  Options options_;
  std::vector<Guarded> output_guards_;
  std::vector<Buffer> outputs_;
  Buffer sizes_;
};

// Runs one call, and verifies its result or, if an id is out of range, its fault. Once the test has
// failed it does nothing, to keep the report short.
void check(const Stream& stream, const Variant& variant, const BucketProblem& problem,
           const Setup& setup = {});

}  // namespace riffle::test

#define BUCKET_TEST(suite, name) TEST_OF_EACH(kBucketVariants, small, suite, name)
