// The samples' nests, and one with the items and schedules that they lack.
#include "samples/nests.h"
#include "tests/compile/kernels.h"

namespace riffle::test {
namespace {

Case case_of(const std::string& name, const LoopNest& nest,
             const std::vector<LoopArgument>& arguments) {
  return {name, [=](const Device& device) { return explain(device, nest, arguments); },
          "riffle_loop_" + name};
}

std::vector<Case> cases() {
  const Type floats = Scalar::float32;
  const Loop cell("j", "n", Scope::thread_x, R"(
      if (!keep[j]) continue;
      for (int at = 0; at < 3; ++at) {
        if (row[j][at] < 0) break;
        row[j][at] *= s + i;
      })");
  const Loop other("s", 4, Scope::cudastream, {Loop("i", "n", GpuSchedule{Dimension::z}, {cell})});
  return {
      case_of("saxpy", samples::saxpy(), {{"n", 99}, {"a", 2.0F}, {"x", floats}, {"y", floats}}),
      case_of("stencil", samples::stencil(),
              {{"height", 99}, {"width", 99}, {"from", floats}, {"to", floats}}),
      case_of("transpose", samples::transpose(),
              {{"rows", 99}, {"columns", 99}, {"in", floats}, {"out", floats}}),
      case_of("other", {"other", other},
              {{"n", 99}, {"keep", Scalar::boolean}, {"row", Type::row(Scalar::float16, 3)}})};
}

INSTANTIATE_TEST_SUITE_P(loops, Kernels, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace riffle::test
