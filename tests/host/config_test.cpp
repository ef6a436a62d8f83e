// The device and the budget that the config gives to host data.
#include "riffle/riffle.h"
#include "tests/host/meter.h"
#include "tests/support/errors.h"
#include "tests/support/isolated.h"

namespace riffle::test {
namespace {

class HostConfig : public Isolated {
 protected:
  Runtime runtime_with(const std::string& lines, const decltype(RuntimeOptions::log)& log = {}) {
    const std::string head = "version: 1\nplugin_paths: ['" RIFFLE_BUILD_FOLDER "/tests/fiber']\n";
    return Runtime({write("host.yaml", head + lines), log});
  }
  std::string host_device_with(const std::string& lines) {
    return runtime_with(lines).host_device().info().id;
  }
};

TEST_F(HostConfig, CpuComesFirstForHostDataAlone) {
  const Runtime runtime = runtime_with("backends: [fiber, cpu]");
  EXPECT_EQ(runtime.host_device().info().id, "cpu:0");
  EXPECT_EQ(runtime.device().info().id, "fiber:0");
}

TEST_F(HostConfig, ChoosingTheCpuTriesNoOtherPlugin) {
  std::string warnings;
  const auto note = [&](std::string_view line) { warnings += line; };
  const Runtime runtime =
      runtime_with("backends: [absent, cpu]\nplugins: {absent: {device_files: /dev/null}}", note);
  EXPECT_EQ(runtime.host_device().info().id, "cpu:0");
  EXPECT_EQ(warnings, "");
  runtime.device();
  EXPECT_TRUE(mentions(warnings, {"absent"}));
}

TEST_F(HostConfig, UsersChoiceWins) {
  const std::string both = "backends: [fiber, cpu]\n";
  EXPECT_EQ(runtime_with(both).host_device("fiber:1").info().id, "fiber:1");
  EXPECT_EQ(host_device_with(both + "device: fiber"), "fiber:0");
  EXPECT_EQ(host_device_with(both + "host_backends: []"), "fiber:0");
  EXPECT_EQ(host_device_with("backends: [cpu, fiber]\nhost_backends: [fiber, cpu]"), "fiber:0");
  EXPECT_EQ(host_device_with("backends: [fiber]"), "fiber:0");
  set("RIFFLE_DEVICE", "fiber:1");
  EXPECT_EQ(host_device_with(both), "fiber:1");
}

TEST_F(HostConfig, MistakesAreRefused) {
  EXPECT_ERROR(bad_config, runtime_with("host_backends: [cup]"), "cup", ":3");
  EXPECT_ERROR(bad_config, runtime_with("memory_budget: -1"), "memory_budget", ":3");
}

TEST_F(HostConfig, BudgetHoldsUnlessTheCallSetsAnother) {
  const Device device = runtime_with("memory_budget: 100000").device("cpu");
  const std::vector<int> input(100000, 1);
  std::vector<int> output(input.size());
  const Meter meter(device);
  partition_host(device.stream(), {input}, Op::less(0), {output});
  EXPECT_EQ(output, input);
  EXPECT_LE(meter.peak_bytes(), 100000);
  partition_host(device.stream(), {input}, Op::less(0), {output}, {.memory_budget = 1000000});
  EXPECT_GT(meter.peak_bytes(), 800000);
}

}  // namespace
}  // namespace riffle::test
