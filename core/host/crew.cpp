#include "core/host/crew.h"

#include <algorithm>
#include <thread>
#include <utility>
#include <vector>

namespace riffle::detail {

void Crew::run(int workers, std::int64_t jobs, const Work& work) {
  next_job_ = workers;
  turn_ = 0;
  {
    std::vector<std::jthread> threads;
    try {
      for (int worker = 1; worker < std::min<std::int64_t>(workers, jobs); ++worker) {
        threads.emplace_back([&, worker] { serve(worker, jobs, work); });
      }
      serve(0, jobs, work);
    } catch (...) {
      note_failure(0);
    }
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::serve(int worker, std::int64_t jobs, const Work& work) {
  for (std::int64_t job = worker; job < jobs;) {
    try {
      work(worker, job);
    } catch (...) {
      note_failure(job);
    }
    const std::lock_guard lock(mutex_);
    job = failure_ ? jobs : next_job_++;
  }
}

void Crew::in_order(std::int64_t job, const std::function<void()>& step) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return turn_ == job || (failure_ && failed_job_ < job); });
  if (turn_ != job) std::rethrow_exception(failure_);
  step();
  ++turn_;
  changed_.notify_all();
}

void Crew::note_failure(std::int64_t job) {
  const std::lock_guard lock(mutex_);
  if (failure_ && failed_job_ <= job) return;
  failure_ = std::current_exception();
  failed_job_ = job;
  changed_.notify_all();
}

}  // namespace riffle::detail
