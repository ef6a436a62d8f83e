// parallel_for gives the result of plain loops, under every schedule.
#include "riffle/loops.h"

#include <cmath>
#include <numeric>

#include "samples/nests.h"
#include "tests/conformance/suite.h"
#include "tests/support/guarded.h"

namespace riffle::test {
namespace {

using enum Dimension;
using Floats = std::vector<float>;

Floats counting(std::int64_t count) {
  Floats items(count);
  std::iota(items.begin(), items.end(), 1.0F);
  return items;
}

// An output of zeros between guards, off a 16-byte boundary.
template <class T>
Guarded zeros(const Stream& stream, std::int64_t count) {
  Guarded output(stream, Type::of<T>(), count, 1);
  stream.fill(output.buffer(), 0);
  return output;
}

template <class T>
void expect_items(const Stream& stream, const Guarded& output, const std::vector<T>& expected) {
  EXPECT_TRUE(same_rows({download(stream, output.buffer())}, {column_of(expected)}));
  EXPECT_TRUE(output.written_within(stream, std::ssize(expected)));
}

CONFORMANCE_TEST(loops, saxpy_rounds_alike_at_any_extent) {
  const Stream& stream = context.stream;
  const LoopNest saxpy = samples::saxpy();
  for (const std::int64_t n : Rows{-5, 0, 1, 255, 256, 257, many_rows()}) {
    const Floats items = counting(std::max<std::int64_t>(n, 0) + 3);
    const Guarded sums = zeros<float>(stream, std::ssize(items));
    stream.upload(items.data(), sums.buffer());
    parallel_for(
        stream, saxpy,
        {{"n", n}, {"a", 0.1F}, {"x", stream.upload(items)}, {"y", writable(sums.buffer())}});
    Floats expected = items;
    for (std::int64_t i = 0; i < n; ++i) {
      const volatile float product = 0.1F * items[i];  // Not fused.
      expected[i] += product;
    }
    expect_items(stream, sums, expected);
  }
}

CONFORMANCE_TEST(loops, transpose_with_ragged_tiles) {
  const Stream& stream = context.stream;
  const LoopNest transpose = samples::transpose();
  const std::int64_t past_grid =
      32 * std::min<std::int64_t>(context.device.info().max_grid[1], 65535) + 33;
  for (const auto& [rows, columns] : std::vector<std::array<std::int64_t, 2>>{
           {1, 1}, {32, 64}, {33, 31}, {0, 5}, {70, 101}, {past_grid, 2}}) {
    const Floats items = counting(rows * columns);
    const Guarded out = zeros<float>(stream, rows * columns);
    parallel_for(stream, transpose,
                 {{"rows", rows},
                  {"columns", columns},
                  {"in", stream.upload(items)},
                  {"out", writable(out.buffer())}});
    Floats expected(items.size());
    for (std::int64_t at = 0; at < rows * columns; ++at) {
      expected[at % columns * rows + at / columns] = items[at];
    }
    expect_items(stream, out, expected);
  }
}

// Adds its place to each item of a box, so a point that is missed or repeated shows.
void visit_box(Context& context, const std::array<Schedule, 3>& schedules,
               const std::vector<std::array<std::int64_t, 3>>& boxes) {
  const LoopNest nest(
      "box", Loop("i", "ni", schedules[0],
                  {Loop("j", "nj", schedules[1],
                        {Loop("k", "nk", schedules[2],
                              "const auto at = (i * nj + j) * nk + k; out[at] += at + 1;")})}));
  for (const auto& [ni, nj, nk] : boxes) {
    SCOPED_TRACE(testing::PrintToString(schedules) + testing::PrintToString(Rows{ni, nj, nk}));
    const Guarded out = zeros<float>(context.stream, ni * nj * nk);
    parallel_for(context.stream, nest,
                 {{"ni", ni}, {"nj", nj}, {"nk", nk}, {"out", writable(out.buffer())}});
    expect_items(context.stream, out, counting(ni * nj * nk));
  }
}

CONFORMANCE_TEST(loops, every_scope_runs) {
  using enum Scope;
  std::vector<std::array<Schedule, 3>> nests{{serial, serial, serial},
                                             {block_z, block_x, block_y},
                                             {thread_z, thread_y, thread_x},
                                             {cudastream, block_x, thread_y},
                                             {serial, cudastream, GpuSchedule{}},
                                             {cudastream, serial, serial}};
  if (context.device.info().backend == "cpu") {
    nests.insert(nests.end(), {{openmp, serial, openmp}, {serial, openmp, openmp}});
  }
  for (const auto& schedules : nests) {
    // The cpu shares out a repeat of a brief call in another way.
    visit_box(context, schedules, {{1, 1, 1}, {11, 2, 37}, {11, 2, 37}, {3, 0, 4}, {2, 13, 5}});
  }
}

CONFORMANCE_TEST(loops, dimensions_outgrow_the_grid) {
  const auto past = [&](int axis) {
    return 2 * std::min<std::int64_t>(context.device.info().max_grid[axis], 65535) + 3;
  };
  visit_box(context, {GpuSchedule{z, 2}, GpuSchedule{y, 1}, GpuSchedule{x, 3}},
            {{past(2), 2, 4}, {3, past(1), 2}, {5, 6, 1000}});
}

CONFORMANCE_TEST(loops, default_block_sizes_shrink_to_fit) {
  visit_box(context, {GpuSchedule{z}, GpuSchedule{y}, GpuSchedule{x}}, {{5, 9, 70}});
  visit_box(context, {GpuSchedule{z}, GpuSchedule{y}, Scope::thread_x}, {{2, 3, 1024}, {2, 3, 7}});
}

CONFORMANCE_TEST(loops, a_tile_ends_with_its_extent_under_any_schedule) {
  const LoopNest nest(
      "cover",
      Loop("t", tiles("n", 7), {},
           {Loop("i", tile_of("t"), GpuSchedule{y, 4}, "out[t * 7 + i] += t * 7 + i + 1;")}));
  for (const Schedule& schedule : {Schedule(Scope::serial), Schedule(Scope::block_y)}) {
    for (const int n : {0, 1, 7, 45}) {
      const Guarded out = zeros<float>(context.stream, n);
      parallel_for(context.stream, nest.with("t", schedule),
                   {{"n", n}, {"out", writable(out.buffer())}});
      expect_items(context.stream, out, counting(n));
    }
  }
}

// Each cell of a grid turns a patch round through a shared array, twice, under random schedules.
CONFORMANCE_TEST(loops, random_schedules_give_one_result) {
  const auto pick = [&](std::vector<Schedule> choices) {
    for (const Dimension dimension : {x, y, z}) {
      choices.emplace_back(GpuSchedule{dimension, draw(context.random, 1, 5)});
    }
    return choices[draw(context.random, 0, std::ssize(choices) - 1)];
  };
  const auto outer = [&] {
    return pick({Scope::serial, Scope::cudastream, Scope::block_x, Scope::block_y});
  };
  const auto inner = [&] { return pick({Scope::serial, Scope::thread_x, Scope::thread_z}); };
  const auto phase = [&](const char* text) {
    const Schedule rows = inner().with_nested_sync();
    return Loop("r", "rows", rows, {Loop("c", 5, inner(), text)});
  };
  for (int ran = 0; ran < scaled(8, 30);) {
    const std::vector phases{phase("patch[r][c] = data[((a * nb + b) * rows + r) * 5 + c];"),
                             phase("other[rows - 1 - r][4 - c] = patch[r][c];"),
                             phase("data[((a * nb + b) * rows + r) * 5 + c] += 2 * other[r][c];")};
    const Loop cell("b", "nb", outer(), phases,
                    {{"patch", Scalar::float32, {7, 5}}, {"other", Scalar::float64, {7, 5}}});
    const LoopNest nest("patches", Loop("a", "na", outer(), {cell}));
    const auto arguments = [](int na, int nb, int rows, const auto& data) {
      return std::vector<LoopArgument>{{"na", na}, {"nb", nb}, {"rows", rows}, {"data", data}};
    };
    std::string schedules;
    try {
      for (const auto& setting :
           explain(context.device, nest, arguments(1, 1, 7, Scalar::float32)).policy) {
        if (setting.knob.starts_with("loop")) schedules += setting.value + " ";
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_argument) throw;
      continue;  // Most draws use an axis twice.
    }
    ++ran;
    SCOPED_TRACE(schedules);
    for (const auto [na, nb, rows] : {std::array{1, 1, 1}, {3, 7, 7}, {6, 2, 4}}) {
      const int patch = rows * 5;
      const Floats items = counting(std::int64_t{na} * nb * patch);
      const Guarded data = zeros<float>(context.stream, std::ssize(items));
      context.stream.upload(items.data(), data.buffer());
      parallel_for(context.stream, nest, arguments(na, nb, rows, writable(data.buffer())));
      Floats expected = items;
      for (int at = 0; at < std::ssize(items); ++at) {
        expected[at] += 2 * items[at / patch * patch + patch - 1 - at % patch];
      }
      expect_items(context.stream, data, expected);
    }
  }
}

// Rows share a block, and the last block has fewer, so barriers lie inside a ragged loop.
CONFORMANCE_TEST(loops, a_tree_sum_in_each_row) {
  const GpuSchedule lanes{x, 8, true};
  const Loop row(
      "i", "n", GpuSchedule{y, 4},
      {Loop("j", 16, lanes, "part[j] = in[i * 16 + j];"),
       Loop("step", 4, {},
            {Loop("j", 8, lanes, "if (j < 8 >> step) part[j] += part[j + (8 >> step)];")}),
       Loop("once", 1, {}, "sums[i] += part[0];")},
      {{"part", Scalar::float32, {16}}});
  const Guarded sums = zeros<float>(context.stream, 11);
  parallel_for(
      context.stream, {"row_sums", row},
      {{"n", 11}, {"in", context.stream.upload(counting(176))}, {"sums", writable(sums.buffer())}});
  Floats expected(11);
  for (int at = 0; at < 176; ++at) expected[at / 16] += static_cast<float>(at + 1);
  expect_items(context.stream, sums, expected);
}

// Every item moves one place a step, so each loop needs all that the last one wrote.
CONFORMANCE_TEST(loops, a_serial_loop_orders_whole_grids) {
  const LoopNest nest("rotate",
                      Loop("t", "steps", {},
                           {Loop("i", "n", GpuSchedule{}, "spare[(i + 1) % n] = data[i];"),
                            Loop("i", "n", GpuSchedule{y, 64}, "data[i] = spare[i] + t;")}));
  const std::int64_t n = scaled(1001, 100'003);
  Floats items = counting(n);
  const Buffer data = context.stream.upload(items);
  parallel_for(context.stream, nest,
               {{"steps", 5},
                {"n", n},
                {"data", writable(data)},
                {"spare", writable(context.stream.allocate<float>(n))}});
  std::rotate(items.begin(), items.end() - 5, items.end());
  for (float& item : items) item += 10;
  EXPECT_EQ(context.stream.download<float>(data), items);
}

// Slow work comes before and inside the loop, and each step needs the one before.
CONFORMANCE_TEST(loops, streams_follow_and_join_the_callers) {
  const LoopNest nest("churn", Loop("s", "n", Scope::cudastream, {Loop("i", 32, Scope::thread_x, R"(
      uint32_t value = from[(s + 1) % n * 32 + i];
      for (int step = 0; step < steps; ++step) value = (value ^ value >> 15) * 2654435761U + 1;
      to[s * 32 + i] = value;)")}));
  constexpr int kStreams = 11;
  const int steps = scaled(10, 50'000);
  std::vector<std::uint32_t> items(std::size_t{kStreams} * 32);
  std::iota(items.begin(), items.end(), 0);
  Buffer from = context.stream.upload(items);
  Buffer to = context.stream.allocate<std::uint32_t>(from.size());
  for (int call = 0; call < 3; ++call) {
    parallel_for(context.stream, nest,
                 {{"n", kStreams}, {"steps", steps}, {"from", from}, {"to", writable(to)}});
    std::swap(from, to);
  }
  const auto result = context.stream.download<std::uint32_t>(from);
  std::rotate(items.begin(), items.begin() + 96, items.end());
  for (int step = 0; step < 3 * steps; ++step) {
    for (std::uint32_t& value : items) value = (value ^ value >> 15) * 2654435761U + 1;
  }
  EXPECT_EQ(result, items);
}

CONFORMANCE_TEST(loops, bodies_read_and_write_every_kind_of_item) {
  const LoopNest nest("kinds", Loop("i", 4, GpuSchedule{}, R"(
      auto before = half[i];
      half[i] *= 3;
      half[i] += brain[i];
      brain[i] = copysign(before, abs(brain[i]));
      flags[i] = !flags[i] && on;
      auto pair = points[i];
      points[i] = pair;
      Point point = points[i];
      points[i] = Point{point.y, twice(point.x)};
      points[i][0] += size_t;
      if (i == 0) continue;
      for (;;) break;
      if (i == 1) return;
      half[i] = sqrt(half[i]);)"),
                      "struct Point { int x, y; };\nint twice(int a) { return 2 * a; }");
  using Bits = std::vector<std::uint16_t>;
  using Points = std::vector<std::array<int, 2>>;
  const Stream& stream = context.stream;
  const Buffer half = stream.upload(Bits{0x3c00, 0x3c01, 0x3c00, 0x4000});   // 1, 1 + 2^-10, 1, 2
  const Buffer brain = stream.upload(Bits{0x3f00, 0x0000, 0x3f80, 0x4040});  // 0.5, 0, 1, 3
  const Buffer flags = stream.upload(std::vector<std::uint8_t>{0, 1, 2, 0});
  const Buffer points = stream.upload(Points{{1, 2}, {3, 4}, {5, 6}, {7, 8}});
  parallel_for(stream, nest,
               {{"half", writable(half.as(Scalar::float16))},
                {"brain", writable(brain.as(Scalar::bfloat16))},
                {"flags", writable(flags.as(Scalar::boolean))},
                {"points", writable(points)},
                {"on", true},
                {"size_t", std::int8_t{-10}}});
  // 3 + 3 * 2^-10 is a tie, and goes to the even neighbour.
  EXPECT_EQ(stream.download<std::uint16_t>(half), (Bits{0x4300, 0x4202, 0x4000, 0x4200}));
  EXPECT_EQ(stream.download<std::uint16_t>(brain), (Bits{0x3f80, 0x3f80, 0x3f80, 0x4000}));
  EXPECT_EQ(stream.download<std::uint8_t>(flags), (std::vector<std::uint8_t>{1, 0, 0, 1}));
  EXPECT_EQ((stream.download<std::array<int, 2>>(points)),
            (Points{{-8, 2}, {-6, 6}, {-4, 10}, {-2, 14}}));
}

CONFORMANCE_TEST_FROM(normal, loops, indices_have_64_bits) {
  const LoopNest nest(
      "far", Loop("i", "n", GpuSchedule{x, 256}, "if ((i & 0x7fffffff) == 5) seen[i >> 31] += i;"));
  const Guarded seen = zeros<std::int64_t>(context.stream, 3);
  parallel_for(context.stream, nest,
               {{"n", (std::int64_t{1} << 32) + 6}, {"seen", writable(seen.buffer())}});
  expect_items(context.stream, seen, Rows{5, (1LL << 31) + 5, (1LL << 32) + 5});
}

}  // namespace
}  // namespace riffle::test
