// Alignment, scratch, short outputs and running out of memory.
#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

void check_skews(Context& context, const Variant& variant, const std::vector<Type>& types) {
  for (std::int64_t skew = 1; skew <= 16; ++skew) {
    const std::int64_t large = skew % 4 == 1 ? scaled(17'000, 200'000) : scaled(2000, 20'000);
    for (const std::int64_t rows : {skew, large + skew}) {
      check(context.stream, variant, make_problem(types, rows, context.random),
            {.outputs = Outputs::exact, .skew = skew, .own_scratch = skew % 2 == 1});
    }
  }
}

VARIANT_TEST(alignment, of_4_bytes) { check_skews(context, variant, plain_table()); }
VARIANT_TEST_FROM(normal, alignment, of_1_byte) { check_skews(context, variant, {Scalar::uint8}); }
VARIANT_TEST_FROM(normal, alignment, of_2_bytes) {
  check_skews(context, variant, {Scalar::uint16});
}
VARIANT_TEST_FROM(normal, alignment, of_8_bytes) {
  check_skews(context, variant, {Scalar::uint64});
}
VARIANT_TEST(alignment, of_mixed_widths) { check_skews(context, variant, widest_table(variant)); }

VARIANT_TEST(scratch, dirty_and_of_the_exact_size) {
  for (const std::int64_t rows : Rows{0, 1, 5000, many_rows()}) {
    const Problem problem = make_problem(widest_table(variant), rows, context.random);
    Call call(context.stream, variant, problem, {.skew = 7, .own_scratch = true});
    // The second run starts with what the first left there.
    for (int run = 0; run < 2; ++run) {
      call.run();
      call.verify();
      call.erase();
    }
  }
}

VARIANT_TEST_FROM(normal, scratch, is_under_2_percent_and_a_bit_a_row) {
  constexpr std::int64_t kRows = std::int64_t{1} << 28;
  for (const std::vector<Type>& types : {plain_table(), mixed_table(), {Scalar::uint8}}) {
    std::size_t input_bytes = 0;
    for (const Type type : types) input_bytes += kRows * type.bytes();
    EXPECT_LT(scratch_bytes(context.device, variant.primitive, {types, kRows}, Op::less(1),
                            {.order = variant.order}),
              input_bytes / 50 + kRows / 8);
  }
}

void check_short_outputs(Context& context, const Variant& variant, const std::vector<Type>& types) {
  for (const std::int64_t rows : {100, scaled(9001, 300'007)}) {
    const Problem problem = make_problem(types, rows, context.random, Pattern::alternate);
    for (const std::int64_t lack : Rows{1, rows / 4, rows / 2}) {
      check(context.stream, variant, problem, {.skew = lack % 16, .selected_lack = lack});
      if (variant.primitive != Primitive::partition_copy) continue;
      check(context.stream, variant, problem, {.skew = lack % 16, .rejected_lack = lack});
    }
    check(context.stream, variant, problem);
  }
}

CONFORMANCE_TEST(short_output, select) {
  check_short_outputs(context, kSelect, plain_table());
  check_short_outputs(context, kSelect, mixed_table());
}

CONFORMANCE_TEST(short_output, partition_copy) {
  check_short_outputs(context, kCopy, plain_table());
  check_short_outputs(context, kCopy, mixed_table());
}

CONFORMANCE_TEST(short_output, select_indices) {
  check_short_outputs(context, kIndices, plain_table());
}

CONFORMANCE_TEST(short_output, is_a_fault_of_its_own_stream_alone) {
  const Problem problem = make_problem(plain_table(), 1000, context.random);
  Call call(context.stream, kSelect, problem, {.selected_lack = 1});
  call.run();
  check(context.device.stream(), kSelect, problem);
  EXPECT_REFUSED(context.stream.read(context.stream.allocate<std::int64_t>(1)), "selected");
}

CONFORMANCE_TEST(memory, running_out_spoils_nothing) {
  constexpr std::int64_t kPebibyte = std::int64_t{1} << 50;
  const Problem problem = make_problem(plain_table(), 5000, context.random);
  Call before(context.stream, kStable, problem);
  before.run();
  EXPECT_ERROR(out_of_memory, context.stream.allocate<std::uint8_t>(kPebibyte),
               std::to_string(kPebibyte));
  before.verify();
  check(context.stream, kStable, problem, {.outputs = Outputs::allocated});
}

CONFORMANCE_TEST(memory, trim_keeps_what_is_in_use) {
  const Problem problem = make_problem(plain_table(), many_rows(), context.random);
  Call call(context.stream, kSelect, problem, {.outputs = Outputs::allocated});
  call.run();
  context.device.trim();
  check(context.stream, kSelect, problem);
  call.verify();
}

}  // namespace
}  // namespace riffle::test
