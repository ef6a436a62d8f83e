// Riffle's partition into k buckets on the CPU, beside a parallel counting sort and
// std::stable_sort.
#include <fmt/format.h>
#include <omp.h>

#include <bit>
#include <memory>
#include <numeric>
#include <utility>

#include "bench/cpu/workload.h"
#include "core/operators/prelude.h"

namespace riffle::bench {
namespace {

using Item = std::uint32_t;

constexpr std::size_t kSmall = 1 << 16;
constexpr std::size_t kLarge = 1 << 26;

// `bits` takes the lowest, and `text` is the same function. `ids` has the ids as the first column.
enum class Function { bits, text, ids, hash };
constexpr const char* kFunctionNames[] = {"bits", "text", "ids", "hash"};

struct Row {
  std::uint32_t buckets;
  Function function = Function::bits;
  std::size_t rows = kLarge;
  int percent_in_one = 0;
  bool sorted = false;
  int columns = 1;  // Those after the first hold floats.
};

// Each thread counts a stretch of the rows, and then moves it. Its counts are allocated beforehand.
template <int Columns>
class CountingSort {
 public:
  using Table = std::array<Item*, Columns>;

  explicit CountingSort(std::size_t buckets)
      : buckets_(buckets),
        stride_(buckets + kPadding),
        counts_(static_cast<std::int64_t>(stride_ * omp_get_max_threads()), 0) {}

  template <class BucketOf>
  void operator()(const Table in, const Table out, std::size_t rows,
                  const BucketOf bucket_of) const {
    std::vector<std::size_t> totals(omp_get_max_threads());
#pragma omp parallel firstprivate(in, out, bucket_of) if (rows > kSmall)
    {
      const std::size_t threads = omp_get_num_threads();
      const std::size_t thread = omp_get_thread_num();
      const std::size_t first = rows * thread / threads;
      const std::size_t last = rows * (thread + 1) / threads;
      std::size_t* const own = &counts_.items[thread * stride_];
      std::fill_n(own, buckets_, 0);
      for (std::size_t row = first; row < last; ++row) ++own[bucket_of(in[0][row])];
#pragma omp barrier
      totals[thread] = turn_to_places(thread, threads, 0, false);
#pragma omp barrier
      turn_to_places(thread, threads, std::reduce(totals.data(), &totals[thread]), true);
#pragma omp barrier
      for (std::size_t row = first; row < last; ++row) {
        const std::size_t place = own[bucket_of(in[0][row])]++;
        for (int column = 0; column < Columns; ++column) out[column][place] = in[column][row];
      }
    }
  }

 private:
  static constexpr std::size_t kPadding = 520;  // Keeps the threads' counts in different pages.

  // Scans one thread's share of the buckets from `place`, and returns where it ends.
  std::size_t turn_to_places(std::size_t thread, std::size_t threads, std::size_t place,
                             bool writes) const {
    const std::size_t last = buckets_ * (thread + 1) / threads;
    for (std::size_t bucket = buckets_ * thread / threads; bucket < last; ++bucket) {
      for (std::size_t other = 0; other < threads; ++other) {
        std::size_t& count = counts_.items[other * stride_ + bucket];
        place += writes ? std::exchange(count, place) : count;
      }
    }
    return place;
  }

  std::size_t buckets_;
  std::size_t stride_;
  Column<std::size_t> counts_;
};

struct Contest {
  explicit Contest(const Row& given) : row(given) {
    const auto rows = static_cast<std::int64_t>(row.rows);
    for (int column = 0; column < row.columns; ++column) {
      const Type type = column != 0       ? Scalar::float32
                        : row.columns > 1 ? Scalar::int32
                                          : Scalar::uint32;
      for (std::vector<Buffer>* table : {&inputs, &outputs, &expected}) {
        table->push_back(Column<Item>(rows, 0).buffer.as(type));
      }
      fill_random(inputs.back(), column);
    }
    shape_keys();
  }

  void shape_keys() const {
    const std::span keys = items_of<Item>(inputs[0]);
    const Below<Item> common(row.percent_in_one);
#pragma omp parallel for
    for (std::size_t at = 0; at < keys.size(); ++at) {
      Item id = keys[at] % row.buckets;
      if (common(keys[at])) id = row.buckets / 2;
      if (row.sorted) id = at * row.buckets / keys.size();
      keys[at] = row.function == Function::ids ? id : keys[at] / row.buckets * row.buckets + id;
    }
  }

  Buckets function() const {
    switch (row.function) {
      case Function::bits:
        return Buckets::bits(0, std::countr_zero(row.buckets));
      case Function::text:
        return {Op("x & mask").with("mask", row.buckets - 1), row.buckets};
      case Function::ids:
        return Buckets::ids(row.buckets);
      default:
        return Buckets::hash(row.buckets);
    }
  }

  template <class... Steps>
  Timer time(const Steps&... steps) const {
    return timer(row.rows * row.columns * sizeof(Item), steps...);
  }

  // The counting sort comes last, and leaves its result in `expected`.
  template <int Columns, class BucketOf>
  std::vector<Contender> peers(BucketOf bucket_of) const {
    typename CountingSort<Columns>::Table in;
    typename CountingSort<Columns>::Table out;
    for (int column = 0; column < Columns; ++column) {
      in[column] = items_of<Item>(inputs[column]).data();
      out[column] = items_of<Item>(expected[column]).data();
    }
    std::vector<Contender> all;
    if (Columns == 1 && row.rows <= kSmall) {
      const auto sort = [=, rows = row.rows] {
        std::ranges::stable_sort(out[0], out[0] + rows, {}, bucket_of);
      };
      all.push_back({"std::stable_sort",
                     timer(kLarge, sort, [this] { cpu_stream().copy(inputs[0], expected[0]); })});
    }
    all.push_back({"counting sort", time([=, sort = CountingSort<Columns>(row.buckets),
                                          rows = row.rows] { sort(in, out, rows, bucket_of); })});
    return all;
  }

  std::vector<Contender> peers() const {
    const std::uint32_t count = row.buckets;
    if (row.columns > 1) return peers<kTableColumns>([](Item id) { return id; });
    if (row.function == Function::ids) return peers<1>([](Item id) { return id; });
    if (row.function != Function::hash) return peers<1>([=](Item x) { return x & (count - 1); });
    return peers<1>([=](Item x) { return riffle_op::hash_bucket(riffle_op::hash(x), count); });
  }

  void run(const Options& options = {}) const {
    partition_into(cpu_stream(), inputs, buckets, outputs, offsets, options);
  }

  bool check() const {
    for (const Buffer& output : outputs) cpu_stream().fill(output, 0xa5);
    run();
    return std::ranges::equal(outputs, expected, [](const Buffer& ours, const Buffer& theirs) {
      return std::memcmp(ours.data(), theirs.data(), ours.bytes()) == 0;
    });
  }

  static constexpr int kTableColumns = 5;

  Row row;
  Buckets buckets = function();
  Buffer offsets = cpu_stream().allocate<std::int64_t>(row.buckets + 1);
  std::vector<Buffer> inputs;
  std::vector<Buffer> outputs;
  std::vector<Buffer> expected;
};

std::string name_of(const Row& row) {
  return fmt::format("buckets/{}/2^{}/{}/{}{}{}", row.columns > 1 ? "i32+4xf32" : "u32",
                     std::countr_zero(row.rows), row.buckets,
                     kFunctionNames[static_cast<int>(row.function)], row.sorted ? "/sorted" : "",
                     row.percent_in_one != 0 ? fmt::format("/{}%", row.percent_in_one) : "");
}

void add(const Row& row) {
  add_race(name_of(row), row.sorted || row.percent_in_one != 0 ? 1 : 2, [row] {
    cpu_stream().device().trim();
    const auto contest = std::make_shared<Contest>(row);
    return Race{.riffle = contest->time([contest] { contest->run(); }),
                .peers = contest->peers(),
                .copy = copy_timer(contest->inputs, contest->outputs[0]),
                .check = [contest] { return contest->check(); }};
  });
}

void add_bucket_races() {
  for (const std::size_t rows : {kLarge, kSmall}) {
    for (const std::uint32_t buckets : {3, 16, 256, 1000, 1 << 16, 1 << 20}) {
      if (buckets >= rows) continue;
      add({buckets, std::has_single_bit(buckets) ? Function::bits : Function::ids, rows});
    }
    add({.buckets = 64,
         .function = Function::ids,
         .rows = rows,
         .columns = Contest::kTableColumns});
  }
  add({16, Function::text});
  add({256, Function::text});
  add({256, Function::hash});
  for (const std::uint32_t buckets : {256, 1 << 20}) {
    add({.buckets = buckets, .percent_in_one = 90});
    add({.buckets = buckets, .sorted = true});
  }
}

const Suite kSuite(add_bucket_races);

}  // namespace
}  // namespace riffle::bench
