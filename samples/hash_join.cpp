// A radix-partitioned hash join. The best device splits both tables by a hash of the key, so that
// equal keys meet in the same partition, and each partition's hash table fits in the cache.
#include <riffle/riffle.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

constexpr int kPartitions = 256;

struct Table {
  std::vector<std::int64_t> keys;
  std::vector<std::int32_t> values;
};

// The rows [first, last) of a table.
struct Stretch {
  const Table& table;
  std::int64_t first;
  std::int64_t last;
};

using Matches = std::vector<std::pair<std::int32_t, std::int32_t>>;

Table make_table(int rows, std::minstd_rand& random) {
  Table table{std::vector<std::int64_t>(rows), std::vector<std::int32_t>(rows)};
  std::ranges::generate(table.keys, [&] { return random() % 300'000; });
  std::iota(table.values.begin(), table.values.end(), 0);
  return table;
}

void join(const Stretch& build, const Stretch& probe, Matches& matches) {
  std::unordered_multimap<std::int64_t, std::int32_t> index(build.last - build.first);
  for (std::int64_t row = build.first; row < build.last; ++row) {
    index.emplace(build.table.keys[row], build.table.values[row]);
  }
  for (std::int64_t row = probe.first; row < probe.last; ++row) {
    for (auto [match, end] = index.equal_range(probe.table.keys[row]); match != end; ++match) {
      matches.emplace_back(match->second, probe.table.values[row]);
    }
  }
}

struct Partitions {
  Table table;
  std::vector<std::int64_t> offsets;

  Stretch operator[](int part) const { return {table, offsets[part], offsets[part + 1]}; }
};

Partitions split(const riffle::Stream& stream, const Table& table) {
  const auto [columns, offsets] =
      riffle::partition(stream, {stream.upload(table.keys), stream.upload(table.values)},
                        riffle::Buckets::hash(kPartitions));
  return {{stream.download<std::int64_t>(columns[0]), stream.download<std::int32_t>(columns[1])},
          stream.download<std::int64_t>(offsets)};
}

}  // namespace

int main() try {
  std::minstd_rand random(1);
  const Table customers = make_table(200'000, random);
  const Table orders = make_table(1'000'000, random);

  const riffle::Stream stream = riffle::Runtime().device("auto").stream();
  const Partitions build = split(stream, customers);
  const Partitions probe = split(stream, orders);
  Matches matches;
  for (int part = 0; part < kPartitions; ++part) join(build[part], probe[part], matches);

  Matches expected;
  join({customers, 0, std::ssize(customers.keys)}, {orders, 0, std::ssize(orders.keys)}, expected);
  std::ranges::sort(matches);
  std::ranges::sort(expected);
  const bool same = matches == expected;
  std::printf("device   %s\n", stream.device().info().id.c_str());
  std::printf("matches  %zu, in %d partitions\n", matches.size(), kPartitions);
  std::printf("check    %s a plain join\n", same ? "equals" : "DIFFERS FROM");
  return same ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "hash_join: %s\n", error.what());
  return 1;
}
