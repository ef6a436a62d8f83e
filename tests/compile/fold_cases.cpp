// The kernels of reduce, dot and the scans.
#include "riffle/reduce.h"
#include "tests/compile/kernels.h"

namespace riffle::test {
namespace {

constexpr std::int64_t kFew = 1000;
constexpr std::int64_t kMany = std::int64_t{1} << 28;

template <class Operator>
Case of(const char* name, Primitive primitive, const Shape& input, const Operator& op,
        const char* kernel) {
  return {name, [=](const Device& device) { return explain(device, primitive, input, op); },
          kernel};
}

std::vector<Case> cases() {
  using enum Primitive;
  using enum Scalar;
  const Monoid affine("Map{a.scale * b.scale, a.shift * b.scale + b.shift}", "Map{1, 0}",
                      "struct Map { float scale, shift; };");
  return {
      of("bytes", inclusive_scan, {{uint8}, kMany}, Monoid::plus().in(uint8), "riffle_one_pass"),
      of("flags", exclusive_scan, {{boolean}, kFew}, Monoid::plus(), "riffle_resident"),
      of("structs", inclusive_scan, {{Type::row(float32, 2)}, kMany}, affine, "riffle_one_pass"),
      of("transform", reduce, {{float16}, kMany}, Fold(Monoid::max().to(bfloat16), Op("abs(x)")),
         "riffle_reduce"),
      of("dot", dot, {{int32, int64}, kMany}, Semiring::min_plus(), "riffle_reduce"),
  };
}

INSTANTIATE_TEST_SUITE_P(folds, Kernels, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace riffle::test
