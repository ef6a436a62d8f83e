// A wave: a fiber for each lane, and the hooks that suspend them.
#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <vector>

#include "tests/fiber/hooks.h"

namespace riffle::fiber {

using riffle_fiber::Site;

// Why a thread gave up the processor.
struct Stop {
  enum Kind { collective, barrier, exit, read, write, pause, failure };

  bool operator==(const Stop& other) const;
  std::string describe() const;

  Kind kind = exit;
  Site site{"", 0};
};

// The process has one set, so one wave may run at a time.
riffle_fiber::Hooks& hooks();
// Whether the calling thread is running a lane.
bool in_kernel();

class Wave {
 public:
  // Runs `body` as the threads `first + lane`, for each of `lanes` in that order.
  Wave(const std::function<void()>& body, unsigned first, std::vector<unsigned> lanes);

  // Runs until all lanes have reached a collective, a barrier or their end, or one is at an atomic
  // access or a pause. That lane then goes on first, for a lane that spins holds up its wave on
  // AMD's GPUs. Throws ErrorCode::device_failed if the lanes part ways or one fails.
  Stop run();

 private:
  friend riffle_fiber::Hooks& hooks();

  static void suspend(Stop stop);
  void gather();

  unsigned first_;
  std::vector<unsigned> lanes_;
  std::vector<boost::context::fiber> fibers_;
  unsigned arrived_ = 0;
  Stop meeting_;  // Where the lanes that have arrived are.
  riffle_fiber::Gathered offered_{};
  riffle_fiber::Gathered gathered_{};
};

}  // namespace riffle::fiber
