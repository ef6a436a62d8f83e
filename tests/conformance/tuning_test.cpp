// A policy changes the speed, never the result.
#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

void check_policy(Context& context, const Variant& variant, const std::vector<Type>& types,
                  const Policy& policy, std::int64_t large) {
  for (const std::int64_t rows : Rows{0, 1, 1023, 4097, large}) {
    check(context.stream, variant, make_problem(types, rows, context.random),
          {.outputs = Outputs::exact,
           .skew = rows % 5,
           .own_scratch = rows > 2000,
           .tuning = policy});
  }
  for (const Pattern pattern : {Pattern::runs, Pattern::all, Pattern::most, Pattern::one}) {
    check(context.stream, variant, make_problem(types, large / 4, context.random, pattern),
          {.tuning = policy});
  }
  if (variant.primitive == Primitive::partition || variant.primitive == Primitive::count) return;
  const Problem problem = make_problem(types, large / 4, context.random);
  check(context.stream, variant, problem, {.tuning = policy, .selected_lack = large / 16});
  if (variant.primitive != Primitive::partition_copy) return;
  check(context.stream, variant, problem, {.tuning = policy, .rejected_lack = large / 16});
}

VARIANT_TEST(tuning, every_kernel) {
  const Policy base = scaled(least_policy(context.device), Policy{});
  std::vector<Policy> policies;
  for (const Knob& knob : context.device.knobs()) {
    if (knob.name != "kernel") continue;
    for (const std::string& choice : knob.choices) {
      policies.emplace_back(base)[knob.name] = choice;
    }
  }
  if (policies.empty()) policies.push_back(base);
  for (const Policy& policy : policies) {
    check_policy(context, variant, plain_table(), policy, many_rows());
  }
}

CONFORMANCE_TEST(tuning, every_value_of_every_knob) {
  const std::array<std::vector<Type>, 4> tables{
      {{Scalar::uint8}, mixed_table(), {Scalar::uint16}, {Scalar::uint64}}};
  std::size_t index = 0;
  for (const Policy& policy : covering_policies(context.device, scaled(3, 21), context.random)) {
    check_policy(context, kVariants.at(index % kVariants.size()), tables.at(index % tables.size()),
                 policy, scaled(20'011, 200'003));
    ++index;
  }
}

CONFORMANCE_TEST(tuning, illegal_values_are_refused) {
  const Buffer input = context.stream.allocate<std::uint32_t>(10);
  const auto refused = [&](const std::string& knob, const std::string& value) {
    EXPECT_REFUSED(count(context.stream, input, Op::less(1), {.tuning = {{knob, value}}}), knob);
  };
  refused("no_such_knob", "1");
  for (const Knob& knob : context.device.knobs()) {
    refused(knob.name, "no_such_value");
    if (!knob.choices.empty()) continue;
    refused(knob.name, std::to_string(knob.min - 1));
    refused(knob.name, std::to_string(knob.max + 1));
    if (knob.power_of_two && knob.max > 2) refused(knob.name, std::to_string(knob.max - 1));
  }
}

CONFORMANCE_TEST(tuning, explain_shows_the_calls_own_knobs) {
  Policy policy = least_policy(context.device);
  for (const Knob& knob : context.device.knobs()) {
    if (!knob.choices.empty() && knob.name == "kernel") policy[knob.name] = knob.choices.back();
  }
  const Explanation explanation = explain(context.device, Primitive::select,
                                          {plain_table(), 20'011}, Op::less(1), {.tuning = policy});
  EXPECT_EQ(explanation.policy.size(), context.device.knobs().size());
  Policy shown;
  for (const auto& [knob, value, origin] : explanation.policy) {
    if (origin == "the call") shown[knob] = value;
  }
  EXPECT_EQ(shown, policy);
}

}  // namespace
}  // namespace riffle::test
