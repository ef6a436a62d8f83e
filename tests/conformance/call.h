// One call of a two-way primitive, checked against std::stable_partition.
#pragma once

#include <array>
#include <string_view>

#include "tests/conformance/problem.h"
#include "tests/conformance/suite.h"
#include "tests/support/guarded.h"
#include "tests/support/policies.h"

namespace riffle::test {

// A primitive in one of its orders.
struct Variant {
  std::string_view name;
  Primitive primitive;
  Order order = Order::stable;

  bool moves_columns() const {
    return primitive <= Primitive::select || primitive == Primitive::bucket_partition;
  }
};

inline constexpr Variant kStable{"stable", Primitive::partition};
inline constexpr Variant kUnordered{"unordered", Primitive::partition, Order::unordered};
inline constexpr Variant kReversed{"reversed", Primitive::partition, Order::reversed};
inline constexpr Variant kCopy{"partition_copy", Primitive::partition_copy};
inline constexpr Variant kSelect{"select", Primitive::select};
inline constexpr Variant kIndices{"select_indices", Primitive::select_indices};
inline constexpr Variant kCount{"count", Primitive::count};
inline constexpr std::array kVariants{kStable, kUnordered, kReversed, kCopy,
                                      kSelect, kIndices,   kCount};

// The mixed table, for a variant to which more columns make a difference.
inline std::vector<Type> widest_table(const Variant& variant) {
  return variant.moves_columns() ? mixed_table() : plain_table();
}

enum class Outputs {
  full,       // The caller's, as long as the input.
  exact,      // The caller's, as long as the result.
  longer,     // The caller's, longer than the input.
  allocated,  // From the form that allocates.
};

struct Setup {
  Outputs outputs = Outputs::full;
  std::int64_t skew = 0;     // As Arena takes it.
  bool own_scratch = false;  // Dirty, and of exactly scratch_bytes.
  Policy tuning = {};
  // If not 0, the rows by which these outputs are too short.
  std::int64_t selected_lack = 0;
  std::int64_t rejected_lack = 0;
};

// For a failure's report.
std::string describe(std::string_view call, const Table& table, const Setup& setup);

// The problem must outlive the call.
class Call {
 public:
  // Puts the problem on the device, with guard bytes round every buffer.
  Call(Stream stream, const Variant& variant, const Problem& problem, const Setup& setup = {});

  // Queues the primitive, and does not wait.
  void run();
  // Checks the result, the guard bytes, and that the inputs are as they were.
  void verify() const;
  // Checks only that nothing lies outside the outputs.
  void verify_guards() const;
  // Overwrites the result, so that the next run cannot pass on the strength of the last.
  void erase() const;

 private:
  std::vector<Guarded> allocate_outputs(std::int64_t needed, std::int64_t lack);
  void run_into(Columns input);
  void run_allocating(Columns input);
  void verify_columns(const std::vector<Buffer>& buffers, const std::vector<Guarded>& guards,
                      const Table& expected) const;

  Stream stream_;
  Variant variant_;
  const Problem& problem_;
  Setup setup_;
  std::string description_;
  Rows order_;  // The reference: the selected rows' numbers, then the rest.
  std::int64_t count_ = 0;

  Arena arena_;
  std::vector<Buffer> inputs_;
  Op op_;
  Options options_;
  std::vector<Guarded> output_guards_, rejected_guards_;
  std::vector<Buffer> outputs_, rejected_;
  Buffer sizes_;
};

// Runs one call, and verifies its result or, if the setup makes an output too short, its fault.
// Once the test has failed it does nothing, to keep the report short.
void check(const Stream& stream, const Variant& variant, const Problem& problem,
           const Setup& setup = {});

// Adds a test for each variant.
bool add_variant_tests(Scale least, const std::string& suite, const std::string& name,
                       std::span<const Variant> variants,
                       const std::function<void(Context&, const Variant&)>& body);

}  // namespace riffle::test

#define TEST_OF_EACH(variants, scale, suite, name)                              \
  void suite##_##name(Context& context, const Variant& variant);                \
  const bool suite##_##name##_added =                                           \
      add_variant_tests(Scale::scale, #suite, #name, variants, suite##_##name); \
  void suite##_##name(Context& context, const Variant& variant)

#define VARIANT_TEST_FROM(scale, suite, name) TEST_OF_EACH(kVariants, scale, suite, name)
#define VARIANT_TEST(suite, name) VARIANT_TEST_FROM(small, suite, name)
