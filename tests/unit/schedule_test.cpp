#include "riffle/schedule.h"

#include <gtest/gtest.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <sstream>
#include <unordered_set>

#include "core/config/config.h"
#include "tests/support/errors.h"
#include "tests/support/isolated.h"

namespace riffle {
namespace {

TEST(Scopes, PrintHashAndParseInAnyLetterCase) {
  std::unordered_set<Scope> all;
  for (const std::string name : {"serial", "openmp", "cudastream", "blockIdx.x", "blockIdx.y",
                                 "blockIdx.z", "threadIdx.x", "threadIdx.y", "threadIdx.z"}) {
    const Scope scope = parse_scope(name);
    all.insert(scope);
    EXPECT_EQ((std::ostringstream() << scope).str(), name);
    EXPECT_EQ(parse_scope(boost::to_upper_copy(name)), scope);
  }
  EXPECT_EQ(all.size(), 9U);
  EXPECT_EQ(parse_scope("threadidx.Y"), Scope::thread_y);
  EXPECT_EQ(parse_scope(""), Scope::serial);
  EXPECT_EQ(Schedule().scope(), Scope::serial);
  EXPECT_REFUSED(parse_scope("blockIdx.w"), "blockIdx.w", "serial, openmp", "threadIdx.z");
}

TEST(Schedules, RoundTripThroughYaml) {
  std::vector<Schedule> all;
  all.reserve(kScopeNames.size());
  for (const std::string_view name : kScopeNames) all.emplace_back(parse_scope(name));
  for (const Dimension dimension : {Dimension::x, Dimension::y, Dimension::z}) {
    all.insert(all.end(), {GpuSchedule{dimension}, GpuSchedule{dimension, 96},
                           GpuSchedule{dimension, BlockSize::waves(1)},
                           GpuSchedule{dimension, BlockSize::waves(96)}});
  }
  for (const Schedule& plain : all) {
    EXPECT_EQ(std::ranges::count(all, plain), 1);
    EXPECT_NE(plain, plain.with_nested_sync());
    for (const Schedule& schedule : {plain, plain.with_nested_sync()}) {
      EXPECT_EQ(Schedule::from_yaml(schedule.to_yaml()), schedule);
    }
  }
}

TEST(Schedules, ReadYamlAsPeopleWriteIt) {
  EXPECT_EQ(Schedule::from_yaml("{}").gpu(), (GpuSchedule{Dimension::x, std::nullopt, false}));
  EXPECT_EQ(Schedule::from_yaml("Dimension: Y\r\nblock_size: 2Waves\r\nnested_sync: on").gpu(),
            (GpuSchedule{Dimension::y, BlockSize::waves(2), true}));
  EXPECT_EQ(Schedule::from_yaml(""), Scope::serial);
  EXPECT_EQ(BlockSize::waves(2).threads(64), 128);
  EXPECT_ERROR(bad_config, Schedule::from_yaml("{dimension: w}"), "\"w\"", "x, y, z");
  EXPECT_ERROR(bad_config, Schedule::from_yaml("{blocksize: 4}"), "block_size");
  EXPECT_ERROR(bad_config, Schedule::from_yaml("{block_size: 0}"), "from 1 to");
  EXPECT_ERROR(bad_config, Schedule::from_yaml("{block_size: 2 warps}"), "4 waves");
  EXPECT_ERROR(bad_config, Schedule::from_yaml("{scope: openmp, block_size: 2}"), "or else");
  EXPECT_ERROR(bad_config, Schedule::from_yaml("[openmp]"), "a list");
  EXPECT_REFUSED(BlockSize(0), "from 1 to");
}

class ConfiguredSchedules : public test::Isolated {};

TEST_F(ConfiguredSchedules, KeepWhatTheyLeaveOutAndEveryBarrier) {
  write("builtin/defaults.yaml",
        "version: 1\nbackends: [toy]\nschedule: {toy: {kernels: {k: {i: openmp, j: openmp}}}}");
  const auto site = write("site.yaml", R"(version: 1
schedule:
  toy:
    kernels:
      K: {I: {block_size: 4, nested_sync: false}})");
  const auto loops = detail::load_config(site, root / "builtin").kernel_schedules.at({"toy", "k"});
  const Schedule coded = GpuSchedule{Dimension::y, 8, true};
  EXPECT_EQ(loops.at("i").value.over(coded), Schedule(GpuSchedule{Dimension::y, 4, true}));
  EXPECT_EQ(loops.at("i").value.over(Scope::thread_z), Schedule(GpuSchedule{Dimension::z, 4}));
  EXPECT_TRUE(loops.at("i").origin.ends_with("site.yaml:5"));
  EXPECT_EQ(loops.at("j").value.over(coded), Schedule(Scope::openmp).with_nested_sync());
}

}  // namespace
}  // namespace riffle
