// What a device says of itself, its memory operations, and its lifetime.
#include <mutex>

#include "tests/conformance/call.h"
#include "tests/support/environment.h"

namespace riffle::test {
namespace {

CONFORMANCE_TEST(device, reports_sound_facts) {
  const DeviceInfo& info = context.device.info();
  EXPECT_TRUE(info.id.starts_with(info.backend)) << info.id;
  EXPECT_NE(info.name, "");
  EXPECT_NE(info.arch, "");
  EXPECT_GE(info.memory_bytes, 1 << 20);
  EXPECT_GE(info.multiprocessors, 1);
  EXPECT_TRUE(std::has_single_bit(static_cast<std::uint64_t>(info.wave_width))) << info.wave_width;
  EXPECT_GE(info.threads_per_block, 1);
  EXPECT_GE(info.threads_per_multiprocessor, 1);
  EXPECT_GE(info.shared_bytes_per_multiprocessor, info.shared_bytes_per_block);
  EXPECT_GE(info.l2_bytes, 0);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    EXPECT_GE(info.max_grid.at(axis), 1);
    EXPECT_GE(info.default_block.at(axis), 1);
    EXPECT_LE(info.default_block.at(axis), info.max_block.at(axis));
  }
}

CONFORMANCE_TEST(device, copies_and_fills_at_any_offset) {
  const Stream& stream = context.stream;
  for (const std::int64_t rows : Rows{0, 1, 15, 4097, 3 * many_rows()}) {
    const Column column = random_column(Type::record(3), rows, context.random);
    const Guarded first(stream, column.type, rows, 1);
    const Guarded second(stream, column.type, rows, 6);
    stream.upload(column.bytes.data(), first.buffer());
    stream.copy(first.buffer(), second.buffer());
    stream.fill(first.buffer(), 7);
    const Column sevens{column.type, std::vector<std::uint8_t>(column.bytes.size(), 7)};
    EXPECT_TRUE(
        same_rows(download(stream, {first.buffer(), second.buffer()}, rows), {sevens, column}));
    EXPECT_TRUE(first.written_within(stream, rows));
    EXPECT_TRUE(second.written_within(stream, rows));
  }
}

CONFORMANCE_TEST(device, outlives_its_runtime) {
  const Problem problem = make_problem(plain_table(), 5001, context.random);
  const Buffer orphan = [&] {
    const Stream stream =
        Runtime({.config_file = settings().config_file}).device(context.device.info().id).stream();
    check(stream, kStable, problem);
    return partition(stream, upload(stream, problem.columns.front()), problem.op).offsets;
  }();
  EXPECT_EQ(context.stream.download<std::int64_t>(orphan),
            (Rows{0, std::ranges::count(problem.selected, 1), problem.rows()}));
  check(context.stream, kStable, problem);
}

CONFORMANCE_TEST(device, logs_in_debug_mode_the_launches_that_explain_names) {
  const ScopedVariable debug("RIFFLE_DEBUG", "1");
  std::mutex mutex;
  std::string log;
  const Runtime runtime({.config_file = settings().config_file, .log = [&](std::string_view line) {
                           const std::lock_guard lock(mutex);
                           log.append(line).push_back('\n');
                         }});
  const Device device = runtime.device(context.device.info().id);
  const Problem problem = make_problem(plain_table(), many_rows(), context.random);
  const Explanation explanation =
      explain(device, Primitive::partition, {plain_table(), problem.rows()}, problem.op);
  check(device.stream(), kStable, problem);

  if (explanation.launches.empty()) GTEST_SKIP() << "the plugin does not describe its launches";
  for (const Explanation::Launch& launch : explanation.launches) {
    EXPECT_TRUE(mentions(log, {launch.kernel}));
    EXPECT_GE(launch.grid, 1);
    EXPECT_GE(launch.block, 1);
    EXPECT_LE(launch.occupancy, 1);
  }
}

}  // namespace
}  // namespace riffle::test
