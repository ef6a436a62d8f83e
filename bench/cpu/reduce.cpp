// The rows for reduce, the scans and dot.
#include "riffle/reduce.h"

#include <fmt/format.h>

#include <bit>
#include <memory>
#include <numeric>
#include <parallel/numeric>

#include "bench/cpu/workload.h"

#ifdef RIFFLE_HAS_THRUST
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#endif

namespace riffle::bench {
namespace {

enum class Work { reduce, scan, dot };

// Floats are 0 or 1, so seldom 1 that every sum of them is exact.
template <class T>
Column<T> summable(std::int64_t rows, std::int64_t offset, std::uint64_t seed) {
  Column<T> column(rows, offset);
  fill_random(column.buffer, seed);
  if constexpr (std::is_floating_point_v<T>) {
    for (T& item : column.items) item = *reinterpret_cast<unsigned char*>(&item) < 32 ? 1 : 0;
  }
  return column;
}

template <class Sum, class Term>
Sum openmp_sum(std::int64_t rows, bool parallel, const Term& term) {
  Sum sum = 0;
#pragma omp parallel for simd reduction(+ : sum) if (parallel : parallel)
  for (std::int64_t row = 0; row < rows; ++row) sum += term(row);
  return sum;
}

template <class Sum, class T>
void simd_scan(const T* items, std::int64_t rows, Sum sum, Sum* sums) {
#pragma omp simd reduction(inscan, + : sum)
  for (std::int64_t row = 0; row < rows; ++row) {
    sum += items[row];
#pragma omp scan inclusive(sum)
    sums[row] = sum;
  }
}

// Each thread sums its share, and then scans it.
template <class Sum, class T>
void openmp_scan(const T* items, std::int64_t rows, Sum* sums) {
  std::vector<Sum> totals(omp_get_max_threads());
#pragma omp parallel
  {
    const int thread = omp_get_thread_num();
    const std::int64_t first = rows * thread / omp_get_num_threads();
    const std::int64_t count = rows * (thread + 1) / omp_get_num_threads() - first;
    totals[thread] = std::reduce(items + first, items + first + count, Sum{0});
#pragma omp barrier
    simd_scan(items + first, count, std::reduce(totals.data(), totals.data() + thread, Sum{0}),
              sums + first);
  }
}

template <class T, class Sum>
Race prepare(Work work, std::int64_t rows, bool text) {
  const Stream& stream = cpu_stream();
  const Column<T> left = summable<T>(rows, rows % 2, 1);
  const Column<T> right = summable<T>(rows, 0, 2);
  const Column<Sum> ours(work == Work::scan ? rows : 1, 0);
  const Column<Sum> theirs(ours.buffer.size(), 0);
  const T* const a = left.items.data();
  const T* const b = right.items.data();
  Sum* const out = theirs.items.data();
  const Monoid plus = (text ? Monoid("a + b", "0") : Monoid::plus()).in(Type::of<Sum>());
  const auto time = [&](const auto& call) { return timer(left.buffer.bytes(), call); };

  Race race{.riffle = {}, .peers = {}, .check = [ours, theirs, left, right] {
              return std::ranges::equal(ours.items, theirs.items);
            }};
  const auto peer = [&](const char* name, const auto& call) {
    race.peers.push_back({name, time(call)});
  };
  const auto openmp_sums = [&](const auto& term) {
    peer("omp_simd", [=] { *out = openmp_sum<Sum>(rows, false, term); });
    peer("omp_parallel", [=] { *out = openmp_sum<Sum>(rows, true, term); });
  };
  if (work == Work::reduce) {
    race.riffle = time([=] { reduce_into(stream, left.buffer, plus, ours.buffer); });
    peer("std", [=] { *out = std::reduce(a, a + rows, Sum{0}, std::plus<Sum>{}); });
    openmp_sums([=](std::int64_t row) { return a[row]; });
#ifdef RIFFLE_HAS_THRUST
    peer("thrust", [=] { *out = thrust::reduce(thrust::device, a, a + rows, Sum{0}); });
#endif
  } else if (work == Work::dot) {
    const Semiring ring = text ? Semiring(plus, Op("x0 * x1")) : Semiring::plus_times();
    race.riffle = time([=] { dot_into(stream, left.buffer, right.buffer, ring, ours.buffer); });
    peer("std", [=] { *out = std::transform_reduce(a, a + rows, b, Sum{0}); });
    openmp_sums([=](std::int64_t row) { return a[row] * b[row]; });
#ifdef RIFFLE_HAS_THRUST
    peer("thrust", [=] { *out = thrust::inner_product(thrust::device, a, a + rows, b, Sum{0}); });
#endif
  } else {
    race.riffle = time([=] { inclusive_scan_into(stream, left.buffer, plus, ours.buffer); });
    if constexpr (std::is_same_v<T, Sum>) {
      race.copy = copy_timer({left.buffer}, right.buffer);
      peer("gnu_parallel", [=] { __gnu_parallel::partial_sum(a, a + rows, out); });
#ifdef RIFFLE_HAS_THRUST
      peer("thrust", [=] { thrust::inclusive_scan(thrust::device, a, a + rows, out); });
#endif
    }
    peer("omp_simd", [=] { simd_scan(a, rows, Sum{0}, out); });
    peer("omp_parallel", [=] { openmp_scan(a, rows, out); });
    peer("std", [=] { std::inclusive_scan(a, a + rows, out, std::plus<Sum>{}, Sum{0}); });
  }
  return race;
}

template <class T, class Sum = T>
void add(Work work) {
  constexpr std::array kNames{"reduce", "scan", "dot"};
  for (const std::int64_t rows : {1 << 16, 3'000'017, 1 << 26}) {
    for (const bool text : {false, true}) {
      // A sum is bound by memory at every length, and so are its peers.
      add_race(fmt::format("{}/{}/{}/{}{}", kNames.at(static_cast<std::size_t>(work)),
                           Type::of<T>().name(), Type::of<Sum>().name(), rows, text ? "/text" : ""),
               work == Work::scan ? 2 : 1, [=] { return prepare<T, Sum>(work, rows, text); });
    }
  }
}

void add_reduce_races() {
  for (const Work work : {Work::reduce, Work::scan}) {
    add<std::uint8_t, std::uint64_t>(work);
    add<std::uint32_t>(work);
    add<std::uint32_t, std::uint64_t>(work);
    add<float>(work);
    add<double>(work);
  }
  add<float>(Work::dot);
  add<double>(Work::dot);
}

const Suite kSuite(add_reduce_races);

}  // namespace
}  // namespace riffle::bench
