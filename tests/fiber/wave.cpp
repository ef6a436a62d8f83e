#include "tests/fiber/wave.h"

#include <fmt/format.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <utility>

#include "riffle/error.h"

namespace riffle::fiber {
namespace {

namespace context = boost::context;

// Mapping a stack costs more than most threads do, so they are kept for the life of the process.
class PooledStack {
 public:
  static context::stack_context allocate() {
    if (spare().empty()) return fresh();
    const context::stack_context stack = spare().back();
    spare().pop_back();
    return stack;
  }
  static void deallocate(context::stack_context& stack) { spare().push_back(stack); }

 private:
  static std::vector<context::stack_context>& spare() {
    static auto* const stacks = new std::vector<context::stack_context>;
    return *stacks;
  }

  // The tops are staggered, so that they do not all fall in the same sets of the cache.
  static context::stack_context fresh() {
    static std::size_t made = 0;
    context::stack_context stack = context::protected_fixedsize_stack(256 << 10).allocate();
    const std::size_t offset = made++ % 16 * 256;
    stack.sp = static_cast<char*>(stack.sp) - offset;
    stack.size -= offset;
    return stack;
  }
};

struct Running {
  Wave* wave = nullptr;
  unsigned lane = 0;
  context::fiber* scheduler = nullptr;
  Stop stop;
  const char* problem = nullptr;
} running;

thread_local bool in_lane = false;

}  // namespace

bool in_kernel() { return in_lane; }

bool Stop::operator==(const Stop& other) const {
  return kind == other.kind && site.line == other.site.line &&
         (site.file == other.site.file || std::strcmp(site.file, other.site.file) == 0);
}

std::string Stop::describe() const {
  if (kind == exit) return "the kernel's end";
  if (site.line == 0) return "an unknown line";
  return fmt::format("{}:{}", site.file, site.line);
}

riffle_fiber::Hooks& hooks() {
  static riffle_fiber::Hooks table{
      .thread = 0,
      .block = 0,
      .blocks = 0,
      .shared = nullptr,
      .grid_shape = {},
      .block_shape = {},
      .gather = [](unsigned value, Site site) -> const riffle_fiber::Gathered& {
        running.wave->offered_.values[running.lane] = value;
        Wave::suspend({Stop::collective, site});
        return running.wave->gathered_;
      },
      .barrier = [](Site site) { Wave::suspend({Stop::barrier, site}); },
      .before_read = [] { Wave::suspend({Stop::read}); },
      .before_write = [] { Wave::suspend({Stop::write}); },
      .pause = [](Site site) { Wave::suspend({Stop::pause, site}); },
      .fail =
          [](const char* problem, Site site) {
            running.problem = problem;
            Wave::suspend({Stop::failure, site});
          }};
  return table;
}

Wave::Wave(const std::function<void()>& body, unsigned first, std::vector<unsigned> lanes)
    : first_(first), lanes_(std::move(lanes)), fibers_(lanes_.size()) {
  for (context::fiber& fiber : fibers_) {
    fiber = {std::allocator_arg, PooledStack(), [&body](context::fiber&& scheduler) {
               running.scheduler = &scheduler;
               body();
               running.stop = {Stop::exit};
               return std::move(scheduler);
             }};
  }
}

void Wave::suspend(Stop stop) {
  running.stop = stop;
  context::fiber* const scheduler = running.scheduler;
  *scheduler = std::move(*scheduler).resume();
  running.scheduler = scheduler;
}

Stop Wave::run() {
  running.wave = this;
  unsigned& thread = hooks().thread;
  for (; arrived_ < lanes_.size(); ++arrived_) {
    running.lane = lanes_[arrived_];
    thread = first_ + running.lane;
    in_lane = true;
    fibers_[arrived_] = std::move(fibers_[arrived_]).resume();
    in_lane = false;
    const Stop& stop = running.stop;
    if (stop.kind == Stop::failure) {
      throw Error(ErrorCode::device_failed,
                  fmt::format("{} at {} in thread {}", running.problem, stop.describe(), thread));
    }
    if (stop.kind == Stop::read || stop.kind == Stop::write || stop.kind == Stop::pause)
      return stop;
    if (arrived_ == 0) meeting_ = stop;
    if (stop != meeting_) {
      throw Error(ErrorCode::device_failed,
                  fmt::format("a wave diverged: thread {} is at {}, and thread {} at {}",
                              first_ + lanes_[0], meeting_.describe(), thread, stop.describe()));
    }
  }
  arrived_ = 0;
  if (meeting_.kind == Stop::collective) gather();
  return meeting_;
}

void Wave::gather() {
  gathered_ = offered_;
  for (unsigned lane = 0; lane < lanes_.size(); ++lane) {
    gathered_.sum += offered_.values[lane];
    if (offered_.values[lane] != 0) gathered_.nonzero |= 1ULL << lane;
  }
}

}  // namespace riffle::fiber
