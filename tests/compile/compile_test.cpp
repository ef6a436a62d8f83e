// Compiles the kernels for an architecture, with no hardware: riffle_compile_tests rocm:gfx90a
#include <iostream>

#include "riffle/runtime.h"
#include "tests/compile/amd_code.h"
#include "tests/compile/kernels.h"
#include "tests/support/errors.h"

namespace riffle::test {
namespace {

std::string_view device_name;

Device device() { return Runtime().device(device_name); }
bool is_amd() { return device_name.starts_with("rocm:"); }

Explanation select_floats(const Op& op, const Options& options = {}) {
  return explain(device(), Primitive::select, {{Scalar::float32}, 1 << 28}, op, options);
}

}  // namespace

TEST_P(Kernels, compile) {
  const Case& call = GetParam();
  const Explanation made = call.explain(device());
  ASSERT_FALSE(made.kernels.empty());
  ASSERT_FALSE(made.launches.empty());
  for (const Explanation::Kernel& kernel : made.kernels) {
    EXPECT_TRUE(kernel.code.starts_with("\177ELF")) << kernel.name;
    EXPECT_EQ(kernel.log.find("warning"), std::string::npos) << kernel.log;
  }
  if (!call.kernel.empty()) {
    EXPECT_EQ(std::ranges::count(made.launches, call.kernel, &Explanation::Launch::kernel), 1);
  }
  if (is_amd()) {
    EXPECT_TRUE(fits_the_hardware(made, device().info()));
  }
}

namespace {

TEST(operators, that_do_not_compile_are_pointed_at) {
  EXPECT_ERROR(compile_failed, select_floats(Op("x < no_such_name")), "operator:1", "no_such_name");
}

class Amd : public testing::Test {
  void SetUp() override {
    if (!is_amd()) GTEST_SKIP();
  }
};

TEST_F(Amd, the_check_sees_a_spill) {
  // 64 registers of data, and so many waves that each has no more than that.
  const Options greedy{
      .tuning = {{"block_threads", "1024"}, {"min_blocks", "2"}, {"items_per_thread", "8"}}};
  const Shape wide{std::vector<Type>(4, Scalar::float64), 1 << 28};
  const Explanation made =
      explain(device(), Primitive::select_indices, wide, Op("x0 * x1 < x2 / x3"), greedy);
  EXPECT_TRUE(mentions(fits_the_hardware(made, device().info()).message(), {"vgpr_spill_count"}));
}

TEST_F(Amd, the_check_sees_too_much_lds) {
  const Op hoarder("hoard(x) > 0", R"(
      __shared__ volatile float pile[15000];
      float hoard(float x) { return pile[int(x)] = x; })");
  const Explanation made = select_floats(hoarder);
  EXPECT_TRUE(mentions(fits_the_hardware(made, device().info()).message(), {"bytes of LDS"}));
}

TEST_F(Amd, an_unknown_architecture_is_refused) {
  EXPECT_ERROR(no_device, Runtime().device("rocm:gfx999"), "gfx999", "gfx90a");
  EXPECT_ERROR(no_device, Runtime().device("rocm:gfx90A"), "gfx90A");
  EXPECT_REFUSED(Runtime().device("rocm:sm_90"), "sm_90", "gfx90a");
}

TEST_F(Amd, an_architecture_has_its_familys_table_and_blocks) {
  const DeviceInfo info = device().info();
  EXPECT_EQ(info.default_block, (std::array<std::int64_t, 3>{64, 8, 4}));
  EXPECT_TRUE(mentions(select_floats(Op::less(5)).rule,
                       {info.wave_width == 64 ? "gfx90a.yaml" : "gfx1030.yaml"}));
}

TEST_F(Amd, a_table_carries_over_to_later_architectures_of_its_family) {
  const auto rule = [](const char* name) {
    return explain(Runtime().device(name), Primitive::count, {{Scalar::int64}, 1}, Op::less(5))
        .rule;
  };
  EXPECT_TRUE(mentions(rule("rocm:gfx1031"), {"gfx1030.yaml"}));
  EXPECT_TRUE(mentions(rule("rocm:gfx1010"), {"gpu.yaml"}));
}

TEST_F(Amd, with_no_card_the_plugin_says_so_and_auto_goes_on) {
  if (std::filesystem::exists("/dev/kfd")) GTEST_SKIP() << "this machine has an AMD GPU";
  EXPECT_ERROR(no_device, Runtime().device("rocm"), "HIP found no AMD GPU");
  EXPECT_NE(Runtime().device("auto").info().backend, "rocm");
}

}  // namespace
}  // namespace riffle::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: riffle_compile_tests BACKEND:ARCHITECTURE\n";
    return 2;
  }
  riffle::test::device_name = argv[1];
  return RUN_ALL_TESTS();
}
