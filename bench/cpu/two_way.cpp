// Riffle's two-way primitives on the CPU, beside libstdc++'s and Thrust's.
#include <fmt/format.h>

#include <bit>
#include <memory>
#include <numeric>
#include <parallel/algorithm>
#include <ranges>

#ifdef RIFFLE_HAS_THRUST
#include <thrust/copy.h>
#include <thrust/partition.h>
#include <thrust/system/omp/execution_policy.h>
#endif

#include "bench/cpu/workload.h"

namespace riffle::bench {
namespace {

constexpr std::int64_t kSmall = 1 << 16;
constexpr std::int64_t kMedium = 1 << 22;
constexpr std::int64_t kLarge = 1 << 26;

struct Row {
  Primitive primitive = Primitive::partition;
  Order order = Order::stable;
  std::int64_t rows = kLarge;
  int percent = 50;
  int columns = 1;
  std::int64_t offset = 0;  // In items, from an aligned address.
  bool text = false;
  // On large inputs, whether a partition is also raced against the peers that take seconds.
  bool slow_peers = false;
  double target = 1;
};

// A table whose first column is the key, with room for every contender's output.
template <class T>
class Contest : public std::enable_shared_from_this<Contest<T>> {
 public:
  explicit Contest(const Row& row) : row_(row), below_(row.percent), spare_(row.rows, row.offset) {
    for (int column = 0; column < row.columns; ++column) {
      inputs_.push_back(Column<T>(row.rows, row.offset).buffer);
      outputs_.push_back(Column<T>(row.rows, row.offset).buffer);
      fill_random(inputs_.back(), column);
    }
    if (row.primitive == Primitive::select_indices) {
      outputs_ = {Column<std::int64_t>(row.rows, row.offset).buffer};
    }
  }

  Race race() {
    return {.riffle = time([this] { run(); }),
            .peers = peers(),
            .copy = copy_timer(inputs_, spare_.buffer),
            .check = [self = this->shared_from_this()] { return self->check(); }};
  }

 private:
  template <class Item = T>
  static std::span<Item> items(const Buffer& buffer) {
    return items_of<Item>(buffer);
  }

  template <class... Steps>
  Timer time(const Steps&... steps) const {
    return timer(inputs_[0].bytes() * inputs_.size(), steps...);
  }

  void run() const {
    const Stream& stream = cpu_stream();
    switch (row_.primitive) {
      case Primitive::partition:
        return partition_into(stream, inputs_, op_, outputs_, offsets_, {.order = row_.order});
      case Primitive::partition_copy:
        return partition_copy_into(stream, inputs_, op_, outputs_, spare_.buffer, count_);
      case Primitive::select:
        return select_into(stream, inputs_, op_, outputs_, count_);
      case Primitive::select_indices:
        return select_indices_into(stream, inputs_, op_, outputs_[0], count_);
      default:
        return count_into(stream, inputs_, op_, count_);
    }
  }

  std::vector<Contender> peers() {
    const std::span<const T> in = items(inputs_[0]);
    switch (row_.primitive) {
      case Primitive::select:
        return select_peers(in);
      case Primitive::select_indices:
        return {{"std::copy_if", time([=, this] {
                   std::ranges::copy_if(std::views::iota(std::int64_t{0}, row_.rows),
                                        items<std::int64_t>(outputs_[0]).begin(),
                                        [&](std::int64_t row) { return below_(in[row]); });
                 })}};
      case Primitive::count:
        return {{"std::count_if", time([=, this] { sink_ = std::ranges::count_if(in, below_); })},
                {"__gnu_parallel::count_if", time([=, this] {
                   sink_ = __gnu_parallel::count_if(in.data(), in.data() + in.size(), below_);
                 })}};
      default:
        return row_.columns > 1 ? std::vector{table_peer(in)} : partition_peers(in);
    }
  }

  std::vector<Contender> select_peers(std::span<const T> in) {
    T* const out = spare_.items.data();
    return {
#ifdef RIFFLE_HAS_THRUST
        {"thrust::copy_if", time([=, this] {
           thrust::copy_if(thrust::omp::par, in.data(), in.data() + in.size(), out, below_);
         })},
#endif
        {"std::copy_if", time([=, this] { std::ranges::copy_if(in, out, below_); })}};
  }

  // The usual way with a table: partition the rows' numbers, then gather each column.
  Contender table_peer(std::span<const T> keys) {
    const Column<std::uint32_t> numbers(row_.rows, 0);
    return {"__gnu_parallel::partition and gather", time([=, this] {
              std::uint32_t* const order = numbers.items.data();
#pragma omp parallel for
              for (std::size_t row = 0; row < keys.size(); ++row) order[row] = row;
              __gnu_parallel::partition(order, order + keys.size(),
                                        [&](std::uint32_t row) { return below_(keys[row]); });
              for (std::size_t column = 0; column < inputs_.size(); ++column) {
                const std::span<const T> in = items(inputs_[column]);
                const std::span<T> out = items(outputs_[column]);
#pragma omp parallel for
                for (std::size_t row = 0; row < in.size(); ++row) out[row] = in[order[row]];
              }
            })};
  }

  std::vector<Contender> partition_peers(std::span<const T> in) {
    T* const out = items(outputs_[0]).data();
    T* const rest = spare_.items.data();
    // It is not stable and works in place, and the copy that restores its input is not timed.
    std::vector<Contender> peers{
        {"__gnu_parallel::partition",
         time([=, this] { __gnu_parallel::partition(rest, rest + in.size(), below_); },
              [this] { cpu_stream().copy(inputs_[0], spare_.buffer); })}};
    if (row_.rows > kMedium && !row_.slow_peers) return peers;
    peers.push_back({"std::partition_copy",
                     time([=, this] { std::ranges::partition_copy(in, out, rest, below_); })});
#ifdef RIFFLE_HAS_THRUST
    peers.push_back({"thrust::stable_partition_copy", time([=, this] {
                       thrust::stable_partition_copy(thrust::omp::par, in.data(),
                                                     in.data() + in.size(), out, rest, below_);
                     })});
#endif
    return peers;
  }

  // Poisons what the peers wrote, runs once more, and follows each row to its place.
  bool check() const {
    for (const Buffer& output : outputs_) cpu_stream().fill(output, 0xa5);
    const std::span<const T> keys = items(inputs_[0]);
    const std::int64_t selected = std::ranges::count_if(keys, below_);
    run();
    if (cpu_stream().read(count_) != selected) return false;
    if (row_.primitive == Primitive::count) return true;
    if (row_.order == Order::unordered) return check_unordered(selected);
    for (std::size_t column = 0; column < inputs_.size(); ++column) {
      if (!check_in_order(column, selected)) return false;
    }
    return true;
  }

  bool check_in_order(std::size_t column, std::int64_t selected) const {
    const std::span<const T> keys = items(inputs_[0]);
    const std::span<const T> in = items(inputs_[column]);
    const T* const out = items(outputs_[column]).data();
    std::int64_t front = 0;
    for (std::int64_t row = 0; row < row_.rows; ++row) {
      const bool picked = below_(keys[row]);
      const std::int64_t back = row - front;
      bool right = !picked;
      if (row_.primitive == Primitive::partition) {
        const bool reversed = row_.order == Order::reversed;
        right = out[picked ? front : reversed ? row_.rows - 1 - back : selected + back] == in[row];
      } else if (row_.primitive == Primitive::partition_copy) {
        right = (picked ? out[front] : spare_.items[back]) == in[row];
      } else if (row_.primitive == Primitive::select) {
        right |= out[front] == in[row];
      } else {
        right |= items<std::int64_t>(outputs_[0])[front] == row;
      }
      if (!right) return false;
      front += picked ? 1 : 0;
    }
    return true;
  }

  bool check_unordered(std::int64_t selected) const {
    const auto digest = [](std::span<const T> column) {
      return std::transform_reduce(column.begin(), column.end(), std::uint64_t{0}, std::plus{},
                                   [](const T& item) {
                                     const std::uint64_t key = key_of(item);
                                     return key * (key | 1);
                                   });
    };
    const std::span<const T> out = items(outputs_[0]);
    return std::ranges::all_of(out.first(selected), below_) &&
           std::ranges::none_of(out.subspan(selected), below_) &&
           digest(out) == digest(items(inputs_[0]));
  }

  Row row_;
  Below<T> below_;
  Op op_ =
      !row_.text
          ? Op::less(below_.limit)
          : Op(std::is_arithmetic_v<T> ? "x < limit" : "x[0] < limit").with("limit", below_.limit);
  Column<T> spare_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> outputs_;
  Buffer offsets_ = cpu_stream().allocate<std::int64_t>(3);
  Buffer count_ = offsets_.slice(1, 1);
  volatile std::int64_t sink_ = 0;
};

template <class T>
std::string name_of(const Row& row) {
  const auto rows = static_cast<std::uint64_t>(row.rows);
  const std::uint64_t extra = rows - std::bit_floor(rows);
  return fmt::format(
      "{}/{}{}/2^{}{}/{}%{}{}",
      row.order != Order::stable ? kOrderNames[static_cast<int>(row.order)]
                                 : kPrimitiveNames[static_cast<int>(row.primitive)],
      row.columns > 1 ? fmt::format("{}x", row.columns) : "",
      std::is_arithmetic_v<T> ? fmt::format("u{}", 8 * sizeof(T)) : fmt::format("{}B", sizeof(T)),
      std::bit_width(rows) - 1, extra != 0 ? fmt::format("+{}", extra) : "", row.percent,
      row.offset != 0 ? "/offset" : "", row.text ? "/text" : "");
}

template <class T = std::uint32_t>
void add(const Row& row) {
  add_race(name_of<T>(row), row.target, [row] {
    cpu_stream().device().trim();
    return std::make_shared<Contest<T>>(row)->race();
  });
}

void add_two_way_races() {
  for (const auto& [rows, target] : {std::pair{kLarge, 4.0}, std::pair{kSmall, 8.0}}) {
    add({.rows = rows, .slow_peers = true, .target = target});
    add({.rows = rows, .text = true, .target = target});
    add({.rows = rows + 13, .offset = 1, .target = target});
    add({.rows = rows, .percent = 1});
    add({.rows = rows, .percent = 99});
    add<std::uint8_t>({.rows = rows});
    add<std::uint8_t>({.rows = rows, .text = true});
    add<std::uint16_t>({.rows = rows});
    add<std::uint64_t>({.rows = rows});
    add({.order = Order::unordered, .rows = rows});
    add({.order = Order::reversed, .rows = rows});
    add({.primitive = Primitive::partition_copy, .rows = rows});
    add({.primitive = Primitive::count, .rows = rows});
    add({.primitive = Primitive::count, .rows = rows, .text = true});
  }
  for (const std::int64_t rows : {1 << 10, 1 << 13, 1 << 18, 1 << 20, 1 << 22, 1 << 24}) {
    add({.rows = rows});
  }
  // Smaller, because their peers take seconds at 2^26.
  for (const std::int64_t rows : {kLarge / 4, kSmall}) {
    add({.primitive = Primitive::select, .rows = rows});
    add({.primitive = Primitive::select, .rows = rows, .percent = 1});
    add({.primitive = Primitive::select_indices, .rows = rows});
    add({.rows = rows, .columns = 4});
    add<std::array<std::uint32_t, 3>>({.rows = rows, .text = true});
  }
}

const Suite kSuite(add_two_way_races);

}  // namespace
}  // namespace riffle::bench
