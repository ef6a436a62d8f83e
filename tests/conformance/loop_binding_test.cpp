// What parallel_for refuses, and that it does so before anything runs.
#include <fmt/format.h>

#include "riffle/loops.h"
#include "tests/conformance/suite.h"

namespace riffle::test {
namespace {

using enum Dimension;

Loop two_loops(const Schedule& outer, const Schedule& inner, const Extent& extent = 2,
               const std::vector<SharedArray>& shared = {}) {
  return {"i", 2, outer, {Loop("j", extent, inner, ";")}, shared};
}

bool is_gpu(const Context& context) { return context.device.info().threads_per_block > 1; }

CONFORMANCE_TEST(loop_binding, axes_and_orders_that_cannot_run) {
  const auto run = [&](const Loop& loop) { parallel_for(context.stream, {"bad", loop}, {}); };
  using enum Scope;
  EXPECT_REFUSED(run(two_loops(thread_x, thread_x)), "threadIdx.x is used twice", "loop i",
                 "loop j");
  EXPECT_REFUSED(run(two_loops(GpuSchedule{y}, block_y)), "blockIdx.y is used twice");
  EXPECT_REFUSED(run(two_loops(GpuSchedule{}, GpuSchedule{})), "threadIdx.x is used twice");
  EXPECT_REFUSED(run(two_loops(cudastream, cudastream)), "cudastream is used twice");
  EXPECT_REFUSED(run(two_loops(thread_y, block_x)), "loop j of bad", "cannot run", "loop i");
  EXPECT_REFUSED(run(two_loops(block_x, cudastream)), "cudastream", "cannot run");
  EXPECT_REFUSED(run(two_loops(thread_x, openmp)), "openmp", "cannot run");
  EXPECT_REFUSED(run(two_loops(block_x, block_y, 2, {{"s", Scalar::int8, {4}}})), "cannot run");
  EXPECT_REFUSED(run(two_loops(cudastream, serial, 2, {{"s", Scalar::int8, {4}}})),
                 "shared arrays");
  EXPECT_REFUSED(run(two_loops(block_x, serial, 2, {{"s", Scalar::float32, {512, 512}}})), "loop i",
                 "1048576 bytes", "limit");
  if (is_gpu(context)) {
    EXPECT_REFUSED(run(two_loops(openmp, serial)), "loop i", "openmp", "dimension");
  }
}

CONFORMANCE_TEST(loop_binding, limits_of_the_device) {
  if (!is_gpu(context)) return;
  const DeviceInfo& info = context.device.info();
  const auto run = [&](const Loop& loop) { parallel_for(context.stream, {"bad", loop}, {}); };
  const auto text = [](std::int64_t number) { return std::to_string(number); };
  EXPECT_REFUSED(run(two_loops({}, Scope::block_y, info.max_grid[1] + 1)), "loop j",
                 text(info.max_grid[1] + 1), "blockIdx.y", text(info.max_grid[1]));
  EXPECT_REFUSED(run(two_loops({}, Scope::thread_z, info.max_block[2] + 1)), "loop j",
                 text(info.max_block[2] + 1), "threadIdx.z", text(info.max_block[2]));
  EXPECT_REFUSED(run(two_loops({}, GpuSchedule{x, BlockSize::waves(64)})), "loop j",
                 text(64 * info.wave_width), text(info.max_block[0]));
  EXPECT_REFUSED(run(two_loops(GpuSchedule{y, 32}, GpuSchedule{x, 64})), "loop i", "loop j",
                 "64 x 32 x 1 = 2048", text(info.threads_per_block));

  // The first kernel fits, and must not run when the second does not.
  const LoopNest nest("late", Loop("t", 1, {},
                                   {Loop("i", 1, {}, "out[0] = 1;"),
                                    Loop("b", "blocks", Scope::block_y,
                                         {two_loops(Scope::thread_y, Scope::thread_x, "n")})}));
  const Buffer out = context.stream.upload(Rows{0});
  const auto call = [&](std::int64_t blocks, std::int64_t n) {
    parallel_for(context.stream, nest, {{"blocks", blocks}, {"n", n}, {"out", writable(out)}});
  };
  EXPECT_REFUSED(call(info.max_grid[1] + 1, 1), "loop b", text(info.max_grid[1]));
  EXPECT_REFUSED(call(1, 1LL << 40), "loop j", text(1LL << 40), text(info.max_block[0]));
  EXPECT_REFUSED(call(1, 513), "513 x 2 x 1 = 1026");
  EXPECT_EQ(context.stream.read(out), 0);
  call(1, 512);
  EXPECT_EQ(context.stream.read(out), 1);
}

CONFORMANCE_TEST(loop_binding, bad_nests) {
  const auto make = [](const Loop& loop) { return LoopNest("bad", loop); };
  EXPECT_REFUSED(LoopNest("my kernel", two_loops({}, {})), "my kernel", "identifier");
  EXPECT_REFUSED(tiles(tiles("n", 32), 4), "32", "4", "product");
  EXPECT_REFUSED(make({"i", "n - 1", {}, ";"}), "n - 1", "identifier");
  EXPECT_REFUSED(make({"i", 1, {}, " "}), "loop i", "empty");
  EXPECT_REFUSED(make({"j", 1, {}, {two_loops({}, {})}}), "name j is taken");
  EXPECT_REFUSED(make(two_loops({}, {}, 1, {{"i", Scalar::int8, {1}}})), "name i is taken");
  EXPECT_REFUSED(make(two_loops({}, {}, 1, {{"s", Scalar::int8, {4, 0}}})), "array s", "of 0");
  EXPECT_REFUSED(make({"k", 1, {}, std::vector(16, two_loops({}, {}))}), "32 loops");
  EXPECT_REFUSED(make(two_loops({}, {}, tile_of("j"))), "loop j", "enclosing");
  EXPECT_REFUSED(tiles("n", 0), "size is 0");
  EXPECT_REFUSED(make(two_loops({}, {})).with("k", {}), "no loop \"k\"");
}

CONFORMANCE_TEST(loop_binding, bad_arguments) {
  const LoopNest nest("copy", Loop("i", "n", GpuSchedule{}, "\nto[i] = from[i];"));
  const auto run = [&](LoopArguments arguments) { parallel_for(context.stream, nest, arguments); };
  const Buffer items = context.stream.allocate<int>(8);
  const Buffer constant = context.device.view(static_cast<const int*>(items.data()), 8);
  EXPECT_REFUSED(run({}), "loop i", "argument n", "does not give");
  EXPECT_REFUSED(run({{"n", 2.0}}), "argument n", "integer");
  EXPECT_REFUSED(run({{"n", items}}), "argument n", "integer");
  EXPECT_REFUSED(run({{"n", UINT64_MAX}}), "argument n", "2^63");
  EXPECT_REFUSED(run({{"n", 1}, {"n", 2}}), "argument n", "twice");
  EXPECT_REFUSED(run({{"n", 1}, {"i", 2}}), "argument i", "name of a loop");
  EXPECT_REFUSED(run({{"n", 1}, {"to", Buffer()}}), "to is a default-constructed");
  EXPECT_REFUSED(run({{"n", 1}, {"to", Scalar::int32}}), "to is a Type");
  EXPECT_REFUSED(run({{"n", 1}, {"to", writable(constant)}}), "to is a view of const");
  EXPECT_REFUSED(run({{"n", 1}, {"to", writable(items.slice(1, 2))}, {"from", items}}),
                 "to overlaps from");
  EXPECT_ERROR(compile_failed, run({{"n", 1}, {"to", items}, {"from", items}}), "copy.i:2");
}

CONFORMANCE_TEST(loop_binding, a_stray_break_does_not_compile) {
  const LoopNest nest("find", Loop("i", 9, {}, "if (i == 2) continue;\nif (i == 3) break;"));
  EXPECT_ERROR(compile_failed, parallel_for(context.stream, nest, {}), "find.i:2", "break");
}

CONFORMANCE_TEST(loop_binding, explain_shows_the_launch) {
  const LoopNest nest = LoopNest("plane", two_loops({}, GpuSchedule{x, BlockSize::waves(2)}, "n"))
                            .with("i", Scope::block_y);
  const Explanation few = explain(context.device, nest, {{"n", 1000}});
  ASSERT_EQ(few.launches.size(), 1U);
  EXPECT_EQ(few.policy[0].value, "blockIdx.y");
  EXPECT_EQ(few.policy[1].value, "{dimension: x, block_size: 2 waves}");
  EXPECT_EQ(few.launches[0].kernel, "riffle_loop_plane");
  EXPECT_TRUE(explain(context.device, nest, {{"n", 0}}).launches.empty());
  EXPECT_EQ(explain(context.device, nest, {{"n", 1 << 30}}).kernels.at(0).source,
            few.kernels.at(0).source);
  if (!is_gpu(context)) return;
  const std::int64_t threads = 2 * context.device.info().wave_width;
  EXPECT_TRUE(mentions(few.launches[0].detail, {fmt::format("grid {} x 2 x 1, block {} x 1 x 1",
                                                            999 / threads + 1, threads)}));
}

}  // namespace
}  // namespace riffle::test
