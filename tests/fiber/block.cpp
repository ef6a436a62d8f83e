#include "tests/fiber/block.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace riffle::fiber {
namespace {

constexpr std::size_t kGuardBytes = 1024;
constexpr unsigned char kGuard = 0xa5;

}  // namespace

Block::Block(const Grid& grid, unsigned index, Schedule& schedule)
    : index_(index),
      schedule_(schedule),
      memory_(grid.block.shared_bytes + 2 * kGuardBytes, kGuard) {
  std::generate(memory_.begin() + kGuardBytes, memory_.end() - kGuardBytes,
                std::minstd_rand(schedule.draw()));
  waves_.reserve(grid.block.threads / grid.wave_width);
  for (unsigned first = 0; first < grid.block.threads; first += grid.wave_width) {
    waves_.emplace_back(grid.body, first, schedule.arrange(schedule.lanes, grid.wave_width));
  }
}

Stop Block::run() {
  hooks().block = index_;
  hooks().shared = memory_.data() + kGuardBytes;
  while (true) {
    if (ready_.empty()) {
      const std::vector<unsigned> order = schedule_.arrange(schedule_.waves, waves_.size());
      ready_.assign(order.begin(), order.end());
    }
    const Stop stop = waves_[ready_.front()].run();
    if (stop.kind == Stop::collective) {
      if (schedule_.once_in(schedule_.switch_odds)) switch_wave();
    } else if (stop.kind == Stop::barrier || stop.kind == Stop::exit) {
      arrive(stop);
      if (stop.kind == Stop::exit && ready_.empty()) {
        check_guards();
        return stop;
      }
    } else {
      return stop;
    }
  }
}

void Block::switch_wave() {
  ready_.push_back(ready_.front());
  ready_.pop_front();
}

void Block::arrive(const Stop& stop) {
  if (ready_.size() == waves_.size()) meeting_ = stop;
  if (stop != meeting_) {
    throw Error(ErrorCode::device_failed,
                fmt::format("a block diverged: one wave is at {}, and another at {}",
                            meeting_.describe(), stop.describe()));
  }
  ready_.pop_front();
}

void Block::check_guards() const {
  const std::span all(memory_);
  for (const auto guard : {all.first(kGuardBytes), all.last(kGuardBytes)}) {
    if (std::ranges::count(guard, kGuard) != kGuardBytes) {
      throw Error(ErrorCode::device_failed, "a write outside the block's shared memory");
    }
  }
}

}  // namespace riffle::fiber
