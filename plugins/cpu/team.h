// Shares numbered jobs among OpenMP threads. Nothing depends on how many threads are granted.
#pragma once

#include <cstddef>

namespace riffle::cpu {

inline constexpr int kMaxThreads = 256;

// The threads that OpenMP would give the caller, by its affinity and OMP_NUM_THREADS.
int available_threads();

// As many of those as have `thread_bytes` each to work on, and at least one.
int threads_for(std::size_t bytes, std::size_t thread_bytes);

enum class Sweep {
  // Each thread has a stretch of the jobs, and helps the others when it has done its own.
  forward,
  // The same stretches, last job first: it starts on what a forward sweep left in the caches.
  backward,
  // Jobs start in rising order, so one may wait for those before it.
  in_order,
};

namespace detail {
using Job = void (*)(const void* context, std::size_t index);
void share_jobs(int threads, std::size_t jobs, Sweep sweep, Job job, const void* context);
}  // namespace detail

// Calls job(0) to job(jobs - 1), which must not throw, and returns when all have ended. One thread
// means the caller, with no call to OpenMP.
template <class Job>
void run_jobs(int threads, std::size_t jobs, Sweep sweep, const Job& job) {
  const auto call = [](const void* context, std::size_t index) {
    (*static_cast<const Job*>(context))(index);
  };
  detail::share_jobs(threads, jobs, sweep, call, &job);
}

}  // namespace riffle::cpu
