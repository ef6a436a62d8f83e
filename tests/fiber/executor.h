// Runs a grid on the calling thread, with a fiber for each of its threads.
#pragma once

#include <functional>

#include "plugins/gpu/device.h"
#include "tests/fiber/hooks.h"
#include "tests/fiber/schedule.h"

namespace riffle::fiber {

struct Grid {
  std::function<void()> body;  // What each thread runs.
  unsigned blocks;
  gpu::BlockShape block;
  unsigned wave_width;
  // The same blocks and threads, along each axis.
  riffle_fiber::Axes grid_shape;
  riffle_fiber::Axes block_shape;
};

// Throws ErrorCode::device_failed for a deadlock, a divergent collective or barrier, or a failed
// check. Callers on several threads take turns.
void execute(const Grid& grid, Schedule& schedule);

}  // namespace riffle::fiber
