#include "tools/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace riffle::cli {
namespace {

constexpr std::chrono::milliseconds kFirstDelay{2000};
constexpr std::chrono::milliseconds kTerminalDelay{250};
constexpr std::chrono::milliseconds kLongestDelay{60000};

// Progress that cannot be written is no reason to fail.
void put(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

ProgressLine::ProgressLine(std::string_view phase)
    : terminal_(isatty(STDERR_FILENO) != 0),
      status_(phase),
      thread_([this](const std::stop_token& stop) { show_until(stop); }) {}

void ProgressLine::update(std::string_view phase, std::int64_t done, std::int64_t total) {
  const std::lock_guard lock(mutex_);
  status_ = done == 0 ? std::string(phase) : fmt::format("{}, {}%", phase, 100 * done / total);
}

void ProgressLine::log(std::string_view message) {
  const std::lock_guard lock(mutex_);
  erase();
  put(fmt::format("riffle: {}\n", message));
}

void ProgressLine::show_until(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  auto delay = kFirstDelay;
  while (!sleep_.wait_for(lock, stop, delay, [&] { return stop.stop_requested(); })) {
    const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_);
    const std::string line = fmt::format("riffle: {}, {} s", status_, elapsed.count());
    erase();
    put(terminal_ ? line : line + '\n');
    shown_ = terminal_ ? line.size() : 0;
    delay = terminal_ ? kTerminalDelay : std::min(2 * delay, kLongestDelay);
  }
  erase();
}

void ProgressLine::erase() {
  if (shown_ != 0) put('\r' + std::string(shown_, ' ') + '\r');
  shown_ = 0;
}

}  // namespace riffle::cli
