#include "tests/fiber/block.h"

#include <fmt/format.h>

#include <algorithm>

namespace riffle::fiber {

Block::Block(const Grid& grid, unsigned index, Schedule& schedule)
    : index_(index), schedule_(schedule), shared_(grid.block.shared_bytes, 16, schedule.draw()) {
  waves_.reserve(grid.block.threads / grid.wave_width + 1);
  for (unsigned first = 0; first < grid.block.threads; first += grid.wave_width) {
    const unsigned lanes = std::min(grid.wave_width, grid.block.threads - first);
    waves_.emplace_back(grid.body, first, schedule.arrange(schedule.lanes, lanes));
  }
}

Stop Block::run() {
  hooks().block = index_;
  hooks().shared = shared_.data();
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
      if (stop.kind == Stop::exit && ready_.empty()) return stop;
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

}  // namespace riffle::fiber
