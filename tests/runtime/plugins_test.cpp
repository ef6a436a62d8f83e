// Finding, loading and choosing plugins.
#include <fstream>
#include <sstream>

#include "tests/runtime/sandbox.h"

namespace riffle::test {
namespace {

namespace fs = std::filesystem;

bool is_loaded(std::string_view library) {
  std::ostringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  return maps.str().find(library) != std::string::npos;
}

class BrokenPlugin : public Sandbox {
 protected:
  void expect_skipped(const fs::path& file, Words reason) {
    install("toy", "toy");
    const Runtime found = runtime_for("broken, toy");
    EXPECT_EQ(found.device().info().id, "toy:0");

    const BackendStatus status = found.backends().at(0);
    EXPECT_EQ(status.name, "broken");
    EXPECT_EQ(status.plugin, file);
    EXPECT_FALSE(status.loaded);
    EXPECT_TRUE(status.devices.empty());
    EXPECT_TRUE(mentions(status.problem, reason));
    EXPECT_ERROR(no_device, found.device("broken"), status.problem);
  }
};

TEST_F(BrokenPlugin, ThatLacksALibrary) {
  expect_skipped(install("needy", "broken"), {"riffle-broken.so", "libfixture_dependency.so"});
}

TEST_F(BrokenPlugin, ThatLacksTheEntrySymbol) {
  expect_skipped(install("entryless", "broken"), {"riffle-broken.so", "riffle_plugin_entry"});
}

TEST_F(BrokenPlugin, ThatLacksARequiredFunction) {
  expect_skipped(install("incomplete", "broken"), {"riffle-broken.so", "deallocate"});
}

TEST_F(BrokenPlugin, OfAnotherAbiMajor) {
  expect_skipped(install("future", "broken"), {"riffle-broken.so", "ABI", "77"});
}

TEST_F(BrokenPlugin, ThatIsNoLibrary) {
  expect_skipped(write("plugins/riffle-broken.so", std::string(200, '?')),
                 {"riffle-broken.so", "ELF"});
}

TEST_F(BrokenPlugin, ThatIsNotInstalled) {
  expect_skipped({}, {"riffle-broken.so", (root / "plugins").string()});
}

using Search = Sandbox;

TEST_F(Search, TakesTheConfigThenTheVariableThenTheFolderBesideTheLibrary) {
  const ScopedVariable path("RIFFLE_PLUGIN_PATH",
                            (root / "c").string() + ":" + (root / "d").string());
  const auto found = [&] {
    return runtime("backends: [cpu]\nplugin_paths: [a, b]").backends().at(0).plugin;
  };
  fs::create_directory(root / "a");
  fs::create_directory(root / "b");
  EXPECT_TRUE(fs::equivalent(found(), RIFFLE_CPU_PLUGIN));
  for (const char* folder : {"d", "c", "b", "a"}) {
    const fs::path file = install("driverless", "cpu", folder);
    EXPECT_EQ(found(), file);
  }
}

TEST_F(Search, NeverLooksInTheWorkingDirectory) {
  const fs::path file = install("toy", "toy", "work");
  install("toy", "toy", "work/plugins");
  install("toy", "toy", "work/riffle");
  install("toy", "toy", "work/lib/riffle");
  for (const char* value : {"", ":", "/no/such/folder:", ":/no/such/folder", "/no::/such"}) {
    const ScopedVariable path("RIFFLE_PLUGIN_PATH", value);
    EXPECT_ERROR(no_device, runtime_for("toy").device("toy"), "riffle-toy.so") << value;
  }
  EXPECT_FALSE(is_loaded(file.parent_path().string()));
}

TEST_F(Search, TakesNoPathFromADevicesName) {
  const fs::path file = install("toy", "toy", "elsewhere");
  fs::create_directories(root / "plugins/riffle-");
  EXPECT_REFUSED(runtime_for("cpu").device("/../../elsewhere/riffle-toy"), "device name");
  EXPECT_FALSE(is_loaded(file.string()));
}

using Choice = Sandbox;

TEST_F(Choice, OfTheCpuLoadsNoOtherPlugin) {
  const fs::path file = install("toy", "toy");
  const Runtime found = runtime_for("toy, cpu");
  expect_counts(found.device("cpu"));
  EXPECT_FALSE(is_loaded(file.string()));
  expect_counts(found.device());
  EXPECT_TRUE(is_loaded(file.string()));
}

TEST_F(Choice, OfTheCpuBringsInNoVendorLibrary) {
  expect_counts(runtime().device("cpu"));
  EXPECT_TRUE(is_loaded("riffle-cpu.so"));
  for (const char* library :
       {"riffle-cuda", "riffle-rocm", "libcuda", "libnvrtc", "libamdhip", "libhiprtc"}) {
    EXPECT_FALSE(is_loaded(library)) << library;
  }
}

TEST_F(Choice, AutoFollowsTheOrderOfPreference) {
  install("toy", "toy");
  EXPECT_EQ(runtime_for("toy, cpu").device().info().backend, "toy");
  EXPECT_EQ(runtime_for("cpu, toy").device().info().backend, "cpu");
}

TEST_F(Choice, AutoYieldsToTheConfigAndThatToTheVariable) {
  install("toy", "toy");
  EXPECT_EQ(runtime_for("cpu, toy", "device: toy").device().info().id, "toy:0");
  const ScopedVariable device("RIFFLE_DEVICE", "toy:1");
  const Runtime found = runtime_for("cpu, toy", "device: toy");
  EXPECT_EQ(found.device().info().id, "toy:1");
  EXPECT_EQ(found.device("cpu").info().backend, "cpu");
}

TEST_F(Choice, AutoWarnsOnlyWhereTheHardwareIsPresent) {
  install("driverless", "gpu");
  const std::string yaml = "plugins: {gpu: {device_files: [" + (root / "gpu0").string() + "]}}";
  EXPECT_EQ(runtime_for("gpu, cpu", yaml).device().info().backend, "cpu");
  EXPECT_TRUE(log.empty());

  write("gpu0", "");
  const Runtime found = runtime_for("gpu, cpu", yaml);
  EXPECT_EQ(found.device("cpu").info().backend, "cpu");
  EXPECT_TRUE(log.empty());
  EXPECT_EQ(found.device().info().backend, "cpu");
  EXPECT_EQ(found.device().info().backend, "cpu");
  ASSERT_EQ(log.size(), 1);
  EXPECT_TRUE(mentions(log.front(), {"warning", "gpu", "the toy driver is too old"}));
}

TEST_F(Choice, AutoGivesEveryReasonWhenNoBackendHasADevice) {
  install("driverless", "first");
  install("future", "second");
  const Runtime found = runtime_for("first, second");
  EXPECT_ERROR(no_device, found.device(), "first", "too old", "second", "ABI");
  EXPECT_TRUE(found.backends().at(0).loaded);
  EXPECT_TRUE(found.devices().empty());
}

TEST_F(Choice, ByNameNeverFallsBack) {
  install("driverless", "gpu");
  install("toy", "toy");
  const Runtime found = runtime_for("gpu, toy, cpu");
  EXPECT_ERROR(no_device, found.device("gpu"), "gpu", "too old");
  EXPECT_ERROR(no_device, found.device("toy:2"), "toy:2");
  EXPECT_ERROR(no_device, found.device("tyo"), "tyo", "toy");
  for (const char* name : {"", ":0", "toy:", "toy:-1", "toy:1x", "toy:99999999999"}) {
    EXPECT_THROW(found.device(name), Error) << name;
  }
  const ScopedVariable device("RIFFLE_DEVICE", "gpu");
  EXPECT_ERROR(no_device, runtime_for("gpu, cpu").device(), "too old");
}

TEST_F(Choice, ListsEveryOrdinalOnce) {
  install("toy", "toy");
  const Runtime found = runtime_for("toy");
  EXPECT_TRUE(found.devices() == (std::vector{found.device("toy"), found.device("toy:1")}));
  EXPECT_EQ(found.devices().at(1).info().id, "toy:1");
  EXPECT_EQ(found.device().info().name, "Toy");
}

using PartialPlugin = Sandbox;

TEST_F(PartialPlugin, NamesItselfAndThePrimitiveLeftOut) {
  install("toy", "toy");
  const Stream stream = runtime_for("toy").device().stream();
  const Buffer items = stream.upload(std::vector{1, 2, 3});
  EXPECT_ERROR(unsupported, select_indices(stream, items, Op::less(2)), "select_indices", "toy",
               "one trick");
  expect_counts(stream.device());
}

TEST_F(PartialPlugin, IsNotReadPastTheSizeOfItsTable) {
  install("short", "older");
  const Stream stream = runtime_for("older").device().stream();
  const Buffer items = stream.upload(std::vector{1, 2, 3});
  EXPECT_EQ(stream.download<int>(items), (std::vector{1, 2, 3}));
  EXPECT_ERROR(unsupported, count(stream, items, Op::less(2)), "count", "older");
}

using TwoDevices = Sandbox;

TEST_F(TwoDevices, RefuseEachOthersMemoryAndEvents) {
  install("toy", "toy");
  const Runtime found = runtime_for("toy");
  const Stream first = found.device("toy:0").stream();
  const Stream second = found.device("toy:1").stream();
  const Buffer items = first.upload(std::vector{1, 2, 3});
  EXPECT_REFUSED(count(second, items, Op::less(2)), "input", "toy:0", "toy:1");
  EXPECT_REFUSED(count_into(first, items, Op::less(2), second.allocate<std::int64_t>(1)), "count",
                 "toy:1");
  EXPECT_REFUSED(second.download<int>(items), "toy:0", "toy:1");
  EXPECT_REFUSED(second.record().seconds_since(first.record()), "toy:0", "toy:1");
}

}  // namespace
}  // namespace riffle::test
