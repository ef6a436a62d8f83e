#include "plugins/cpu/team.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>

namespace riffle::cpu {
namespace {

// A child of fork has none of OpenMP's threads, and would wait for them for ever.
bool forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { forked = true; });

// Spaced so that two never share a pair of cache lines.
struct alignas(128) Stretch {
  std::size_t taken;
  std::size_t first;
  std::size_t count;
};

// Rounds to nearest and keeps subnormals, which a program linked with -ffast-math flushes, so that
// a row's result depends on neither the caller nor the thread.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    fegetmode(&own_);
    fesetmode(FE_DFL_MODE);  // NOLINT(performance-no-int-to-ptr)
  }
  ~DefaultFloatMode() { fesetmode(&own_); }

 private:
  femode_t own_;
};

}  // namespace

int available_threads() { return forked ? 1 : std::min(omp_get_max_threads(), kMaxThreads); }

int threads_for(std::size_t bytes, std::size_t thread_bytes) {
  const std::size_t shares = bytes / thread_bytes;
  return shares < 2 ? 1 : static_cast<int>(std::min<std::size_t>(shares, available_threads()));
}

void detail::share_jobs(int threads, std::size_t jobs, Sweep sweep, Job job, const void* context) {
  const bool backward = sweep == Sweep::backward;
  if (threads <= 1 || forked) {
    const DefaultFloatMode mode;
    for (std::size_t i = 0; i < jobs; ++i) job(context, backward ? jobs - 1 - i : i, 0);
    return;
  }

  Stretch stretches[kMaxThreads];
  const std::size_t count = sweep == Sweep::in_order ? 1 : threads;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = jobs * i / count;
    stretches[i] = {.taken = 0, .first = first, .count = jobs * (i + 1) / count - first};
  }

#pragma omp parallel num_threads(threads)
  {
    const DefaultFloatMode mode;
    const int own = omp_get_thread_num();
    for (std::size_t step = 0; step < count; ++step) {
      Stretch& stretch = stretches[(own + step) % count];
      const std::atomic_ref taken(stretch.taken);
      while (taken.load(std::memory_order_relaxed) < stretch.count) {
        const std::size_t i = taken.fetch_add(1, std::memory_order_relaxed);
        if (i >= stretch.count) break;
        job(context, stretch.first + (backward ? stretch.count - 1 - i : i), own);
      }
    }
  }
}

}  // namespace riffle::cpu
