// A table in ordinary host memory, on the device that `auto` gives for host data ("riffle") and on
// the one it gives otherwise ("peer"). "copy" is a plain upload and download of the table. A ratio
// under 1 means that the config's host_backends is wrong for this machine.
#include <fmt/format.h>

#include <chrono>
#include <cstdio>

#include "bench/harness.h"
#include "riffle/riffle.h"

namespace riffle::bench {
namespace {

using Keys = std::vector<std::uint32_t>;
using Offsets = std::vector<std::int64_t>;

struct Job {
  int row_bits;
  int bucket_bits;   // 0 for a predicate.
  int budget_share;  // The GPU gets one part in this many of the table's size; 0 for all.

  std::size_t parts() const { return std::size_t{1} << std::max(bucket_bits, 1); }
  std::size_t part_of(std::uint32_t key) const {
    return bucket_bits == 0 ? key >> 31 : key % parts();
  }
};

struct Result {
  Keys keys;
  Offsets offsets;
  friend bool operator==(const Result&, const Result&) = default;
};

Keys random_keys(const Job& job) {
  Keys keys(std::size_t{1} << job.row_bits);
  std::uint64_t state = 1;
  for (std::uint32_t& key : keys) key = (state = state * 6364136223846793005U + 1) >> 32;
  return keys;
}

// Checks a result against the keys in one pass, as a counting sort would place them.
bool is_partition(const Job& job, const Keys& keys, const Result& result) {
  Offsets next = result.offsets;
  for (const std::uint32_t key : keys) {
    const auto place = static_cast<std::size_t>(next[job.part_of(key)]++);
    if (place >= keys.size() || result.keys[place] != key) return false;
  }
  return result.offsets[0] == 0 && std::equal(next.begin(), next.end() - 1, &result.offsets[1]);
}

template <class Work>
Timer wall_time(const Work& work) {
  return [work] {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

Race prepare(const Job& job, const Stream& chosen, const Stream& rival) {
  struct Data {
    Keys keys;
    Result ours = {Keys(keys.size()), {}};
    Result theirs = {Keys(keys.size()), {}};
  };
  const auto data = std::make_shared<Data>(Data{random_keys(job)});
  const auto bytes = static_cast<std::int64_t>(std::span(data->keys).size_bytes());
  const HostOptions options{.memory_budget = job.budget_share == 0 ? 0 : bytes / job.budget_share};
  const auto contender = [&](const Stream& stream, Result& result) {
    return wall_time([=, &result] {
      const auto run = [&](const auto& by) {
        return partition_host(stream, {data->keys}, by, {result.keys}, options);
      };
      result.offsets =
          job.bucket_bits == 0 ? run(Op::less(1U << 31)) : run(Buckets::bits(0, job.bucket_bits));
    });
  };

  Race race;
  race.riffle = contender(chosen, data->ours);
  race.peers.push_back({rival.device().info().id, {}});
  race.peers[0].time = contender(rival, data->theirs);
  race.check = [=] {
    return data->ours == data->theirs && is_partition(job, data->keys, data->ours);
  };
  if (job.bucket_bits == 0 && job.budget_share == 0) {
    // The download lands in the output that the next timer overwrites.
    race.copy =
        wall_time([=] { rival.download(rival.upload(data->keys), data->ours.keys.data()); });
  }
  return race;
}

void add_races(const Stream& chosen, const Stream& rival) {
  constexpr Job kJobs[] = {{12, 0, 0}, {16, 0, 0},  {20, 0, 0},  {23, 0, 0}, {26, 0, 0},
                           {23, 0, 2}, {26, 0, 4},  {16, 8, 0},  {20, 8, 0}, {26, 8, 0},
                           {26, 8, 4}, {24, 16, 0}, {24, 16, 2}, {24, 20, 0}};
  for (const Job& job : kJobs) {
    const std::string name =
        fmt::format("host/2^{} uint32/{}/{}", job.row_bits,
                    job.bucket_bits == 0 ? "predicate" : fmt::format("{} buckets", job.parts()),
                    job.budget_share == 0 ? "whole" : fmt::format("in 1:{}", job.budget_share));
    add_race(name, 1, [=] { return prepare(job, chosen, rival); });
  }
}

}  // namespace
}  // namespace riffle::bench

int main(int argc, char** argv) try {
  const riffle::Runtime runtime;
  const riffle::Device chosen = runtime.host_device();
  const riffle::Device rival = runtime.device();
  if (chosen == rival) {
    fmt::print(stderr, "riffle_bench_host: both contenders are {}, so there is no race\n",
               chosen.info().id);
  }
  riffle::bench::add_races(chosen.stream(), rival.stream());
  return riffle::bench::run_races(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "riffle_bench_host: %s\n", error.what());
  return 1;
}
