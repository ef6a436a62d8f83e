// partition_host on the device that RIFFLE_DEVICE or the config names, with RIFFLE_TEST_ROWS rows.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "core/host/placement.h"
#include "riffle/riffle.h"
#include "tests/host/meter.h"
#include "tests/support/errors.h"
#include "tests/support/table.h"

namespace riffle::test {
namespace {

using Keys = std::vector<std::uint32_t>;

constexpr std::int64_t kKeyBytes = 4;
constexpr std::int64_t kRowBytes = 3 + kKeyBytes + 8;
constexpr std::uint32_t kKeyLimit = 1 << 20;

std::int64_t test_rows() {
  const char* rows = std::getenv("RIFFLE_TEST_ROWS");
  return rows != nullptr ? std::stoll(rows) : 1'000'003;
}

const Stream& stream() {
  static const Stream stream = Runtime().device().stream();
  return stream;
}

// Every test has the same column types and few operators, since each kernel must be compiled.
class HostTable : public testing::Test {
 protected:
  HostTable() { make(test_rows()); }

  void make(std::int64_t rows) {
    keys.resize(rows);
    for (std::uint32_t& key : keys) key = draw(random, 0, kKeyLimit - 1);
    input = random_table({Type::record(3), Scalar::uint32, Scalar::int64}, rows, random);
    input[1] = column_of(keys);
  }

  static Op below(std::uint32_t limit) { return Op("x1 < limit").with("limit", limit); }
  static Buckets modulo(std::uint32_t divisor, std::int64_t count) {
    return {Op("x1 % divisor").with("divisor", divisor), count};
  }
  std::int64_t rows() const { return std::ssize(keys); }
  std::int64_t bytes() const { return rows() * kRowBytes; }

  template <class By>
  Rows run(const By& by, const HostOptions& options = {}) {
    HostInputs from;
    HostOutputs to;
    output = input;
    for (std::size_t i = 0; i < input.size(); ++i) {
      std::ranges::fill(output[i].bytes, 0xee);
      from.emplace_back(input[i].bytes.data(), input[i].type, rows());
      to.emplace_back(output[i].bytes.data(), input[i].type, rows());
    }
    return partition_host(stream(), from, by, to, options);
  }

  // `part_of` takes a key.
  template <class PartOf>
  void expect_sorted(const Rows& offsets, std::int64_t parts, const PartOf& part_of,
                     Order order = Order::stable) {
    Rows sorted(rows());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::stable_sort(sorted, {}, [&](std::int64_t row) { return part_of(keys[row]); });
    Rows expected(parts + 1);
    for (const std::uint32_t key : keys) ++expected[part_of(key) + 1];
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    ASSERT_EQ(offsets, expected);
    if (order == Order::reversed) std::reverse(sorted.begin() + offsets[1], sorted.end());
    const Table reference = gather(input, sorted);
    if (order != Order::unordered) {
      EXPECT_TRUE(same_rows(output, reference));
      return;
    }
    for (std::int64_t part = 0; part < parts; ++part) {
      EXPECT_TRUE(same_rows_in_any_order(output, reference, offsets[part], offsets[part + 1]));
    }
  }

  void check_predicate(std::uint32_t limit, const HostOptions& options) {
    expect_sorted(
        run(below(limit), options), 2, [=](auto key) { return key < limit ? 0 : 1; },
        options.order);
  }
  void check_buckets(std::uint32_t divisor, std::int64_t count, const HostOptions& options) {
    expect_sorted(
        run(modulo(divisor, count), options), count, [=](auto key) { return key % divisor; },
        options.order);
  }
  HostOptions in_chunks(Order order = Order::stable) const {
    return {.order = order, .memory_budget = bytes() / 4};
  }

  Random random{7};
  Device device = stream().device();
  Keys keys;
  Table input;
  Table output;
};

TEST_F(HostTable, InOnePiece) {
  const auto check = [&] {
    for (const std::int64_t count : {test_rows(), std::int64_t{1}, std::int64_t{0}}) {
      make(count);
      check_predicate(kKeyLimit / 3, {});
      check_buckets(5, 5, {});
    }
  };
  check();
  if (!device.info().host_memory) return;
  const Meter meter(device);
  check();
}

TEST_F(HostTable, PredicateInChunksInEveryOrder) {
  const Meter meter(device);
  for (const Order order : {Order::stable, Order::reversed, Order::unordered}) {
    check_predicate(kKeyLimit / 3, in_chunks(order));
  }
  check_predicate(0, in_chunks());
  check_predicate(kKeyLimit, in_chunks());
}

TEST_F(HostTable, BucketsInChunks) {
  const Meter meter(device);
  check_buckets(5, 5, in_chunks());
  check_buckets(1, 5, in_chunks());
  check_buckets(5, 5, in_chunks(Order::unordered));
}

TEST_F(HostTable, MoreBucketsThanAChunkHasRows) {
  const std::int64_t count = rows() / 4;
  const std::int64_t budget = bytes() * 3 / 2;
  const Meter meter(device);
  check_buckets(count, count, {.memory_budget = budget});
  EXPECT_LE(meter.peak_bytes(), budget);
}

TEST_F(HostTable, AnyBudgetHolds) {
  for (int round = 0; round < 8; ++round) {
    make(draw(random, test_rows() / 2, test_rows()));
    const std::int64_t budget = draw(random, bytes() / 8, bytes() << (round % 3));
    SCOPED_TRACE(fmt::format("{} rows in {} bytes", rows(), budget));
    const Meter meter(device);
    const HostOptions options{.memory_budget = budget};
    round % 2 == 0 ? check_buckets(5, 5, options) : check_predicate(kKeyLimit / 2, options);
    EXPECT_GT(meter.peak_bytes(), 0);
    EXPECT_LE(meter.peak_bytes(), budget);
  }
}

TEST_F(HostTable, TableThatFitsCrossesOnceEachWay) {
  for (const std::int64_t budget : {bytes(), 4 * bytes()}) {
    const Meter meter(device);
    run(below(99), {.memory_budget = budget});
    EXPECT_EQ(meter.uploaded_bytes(), bytes());
    EXPECT_LT(meter.downloaded_bytes(), bytes() + bytes() / 100);
  }
}

TEST_F(HostTable, OnlyKeysCrossTwice) {
  const Meter meter(device);
  run(below(99), in_chunks());
  EXPECT_GT(meter.uploaded_bytes(), bytes());
  EXPECT_LT(meter.uploaded_bytes(), bytes() + rows() * kKeyBytes) << "some keys stay there";
}

TEST_F(HostTable, ShrinksToTheMemoryThatIsFree) {
  const Meter meter(device, bytes() / 3);
  check_predicate(kKeyLimit / 2, {});
  EXPECT_GT(meter.peak_bytes(), bytes() / 12);
}

TEST_F(HostTable, TooLittleMemoryIsAnError) {
  {
    const Meter meter(device, 100);
    EXPECT_ERROR(out_of_memory, run(below(1)), "out of memory");
  }
  const Meter meter(device);
  EXPECT_ERROR(out_of_memory, run(below(1), {.memory_budget = 100}), "memory_budget", "100 bytes");
  EXPECT_REFUSED(run(below(1), {.memory_budget = -1}), "memory_budget", "-1");
}

TEST_F(HostTable, FirstBadIdIsNamedByItsRowInTheTable) {
  for (std::uint32_t& key : keys) key %= 5;
  const std::int64_t first = rows() * 2 / 3;
  keys[first] = 7;
  std::fill(keys.begin() + first + 1, keys.end(), 8);
  input[1] = column_of(keys);
  const std::string message = fmt::format("row {} has the bucket id 7,", first);
  EXPECT_REFUSED(run(modulo(9, 5)), message);
  const Meter meter(device);
  EXPECT_REFUSED(run(modulo(9, 5), in_chunks()), message);
  check_buckets(5, 5, in_chunks());
}

TEST_F(HostTable, KeysOfItsOwnOnTheHostOrTheDevice) {
  std::ranges::shuffle(keys, random);
  const auto part_of = [](auto key) { return key < kKeyLimit / 2 ? 0 : 1; };
  const Buffer on_device = stream().upload(keys);
  const std::vector<char> unread(rows());
  HostOptions options = in_chunks();
  options.keys = {unread, keys};
  expect_sorted(run(below(kKeyLimit / 2), options), 2, part_of);

  const Meter meter(device);
  expect_sorted(run(below(kKeyLimit / 2), options), 2, part_of);
  const Op op = below(kKeyLimit / 2).on({on_device, on_device});
  expect_sorted(run(op, in_chunks()), 2, part_of);
  EXPECT_REFUSED(run(op, options), "keys of its own");
}

TEST_F(HostTable, SplittersMustBeOnTheDevice) {
  const Keys splitters{10, 1000, 1000, kKeyLimit / 2};
  std::swap(input[0], input[1]);
  const Stream cpu = Runtime().device("cpu").stream();
  if (!device.info().host_memory) {
    EXPECT_REFUSED(run(Buckets::splitters(cpu, cpu.upload(splitters))), "splitters", "cpu:0");
  }
  const Buckets buckets = Buckets::splitters(stream(), stream().upload(splitters));
  const Meter meter(device);
  expect_sorted(run(buckets, in_chunks()), 5, [&](auto key) {
    return std::ranges::upper_bound(splitters, key) - splitters.begin();
  });
}

TEST_F(HostTable, ProgressRisesToItsTotalOnTheCallingThread) {
  const auto reports = [&](HostOptions options) {
    Rows done;
    Rows totals;
    options.progress = [&, caller = std::this_thread::get_id()](auto now, auto total) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      done.push_back(now);
      totals.push_back(total);
    };
    run(below(99), options);
    EXPECT_TRUE(std::ranges::is_sorted(done));
    EXPECT_EQ(done.at(0), 0);
    EXPECT_EQ(totals, Rows(done.size(), done.back()));
    return done.size();
  };
  EXPECT_GE(reports({}), 2);
  const Meter meter(device);
  EXPECT_GE(reports(in_chunks()), 4);
}

TEST_F(HostTable, ExceptionFromProgressCancels) {
  struct Cancelled {};
  const Meter meter(device);
  HostOptions options = in_chunks();
  // At the start, while counting, and while moving.
  for (const std::int64_t limit : {std::int64_t{0}, std::int64_t{1}, rows() * kKeyBytes + 1}) {
    options.progress = [=](std::int64_t done, std::int64_t) {
      if (done >= limit) throw Cancelled();
    };
    EXPECT_THROW(run(below(99), options), Cancelled);
    if (limit <= 1) {
      EXPECT_EQ(std::ranges::count(output[0].bytes, 0xee), std::ssize(output[0].bytes));
    }
  }
  check_predicate(99, in_chunks());
  EXPECT_LE(meter.peak_bytes(), options.memory_budget);
}

// As when a mapped file is rewritten between the two passes.
TEST(Placement, RowsThatWereNotCountedCannotOverrunAPart) {
  const Rows offsets{0, 3, 4};
  detail::Placement placement(offsets, Order::stable);
  EXPECT_EQ(placement.place(Rows{0, 1, 2}).at(1).first, 3);
  EXPECT_REFUSED(placement.place(Rows{0, 1, 2}), "part 1", "must not change");
}

TEST(HostArguments, AreCheckedBeforeAnythingIsWritten) {
  Keys a{3, 1, 2, 0};
  Keys b(4);
  Keys c(4);
  Keys shorter(3);
  std::vector<float> floats(4);
  const auto run = [](const HostInputs& from, const HostOutputs& to, const HostInputs& keys = {}) {
    return partition_host(stream(), from, Op::less(2), to, {.keys = keys});
  };
  const Meter meter(stream().device());
  EXPECT_REFUSED(run({a}, {a}), "output 0 overlaps input 0");
  EXPECT_REFUSED(run({std::span(a).first(3)}, {std::span(a).last(3)}), "overlaps");
  EXPECT_REFUSED(run({a, a}, {b, b}), "overlaps output");
  EXPECT_REFUSED(run({a}, {b}, {b}), "overlaps key 0");
  EXPECT_REFUSED(run({a, shorter}, {b, c}), "input 1 has 3 rows");
  EXPECT_REFUSED(run({a}, {b}, {shorter}), "3 rows");
  EXPECT_REFUSED(run({a}, {shorter}), "output 0 is too small");
  EXPECT_REFUSED(run({a}, {floats}), "float32");
  EXPECT_REFUSED(run({a}, {b, c}), "2 columns");
  EXPECT_REFUSED(run({}, {}), "at least one");
  EXPECT_REFUSED(run({{nullptr, Scalar::uint32, 4}}, {b}), "input 0", "null");
  EXPECT_EQ(a, (Keys{3, 1, 2, 0}));
  EXPECT_EQ(b, Keys(4));
}

}  // namespace
}  // namespace riffle::test
