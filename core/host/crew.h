// Threads that work through a numbered list of jobs.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace riffle::detail {

class Crew {
 public:
  using Work = std::function<void(int worker, std::int64_t job)>;

  // Starts the jobs in order. The calling thread is worker 0, and gets job 0. After a failure no
  // more start, and once the others end this throws the error of the lowest job that failed.
  void run(int workers, std::int64_t jobs, const Work& work);

  // Runs `step` after those of all earlier jobs. In one run every job calls it once, or none does.
  void in_order(std::int64_t job, const std::function<void()>& step);

 private:
  void serve(int worker, std::int64_t jobs, const Work& work);
  void note_failure(std::int64_t job);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t next_job_ = 0;
  std::int64_t turn_ = 0;
  std::int64_t failed_job_ = 0;
  std::exception_ptr failure_;
};

}  // namespace riffle::detail
