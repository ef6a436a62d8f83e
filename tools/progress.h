#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace riffle::cli {

/// Shows on standard error what a command is doing, once it has run for a while. A terminal gets
/// one line that is rewritten and finally erased; a file or a pipe gets whole lines, ever fewer.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view phase);

  /// A share is shown once `done` has left 0.
  void update(std::string_view phase, std::int64_t done = 0, std::int64_t total = 0);
  /// Prints a message on a line of its own.
  void log(std::string_view message);

 private:
  using Clock = std::chrono::steady_clock;

  void show_until(const std::stop_token& stop);
  void erase();

  const bool terminal_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::condition_variable_any sleep_;
  std::string status_;
  std::size_t shown_ = 0;  ///< The width of the terminal's line.
  std::jthread thread_;
};

}  // namespace riffle::cli
