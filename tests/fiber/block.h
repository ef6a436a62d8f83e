// A block: its waves, its barrier and its shared memory.
#pragma once

#include <deque>

#include "tests/fiber/executor.h"
#include "tests/fiber/fenced_memory.h"
#include "tests/fiber/wave.h"

namespace riffle::fiber {

class Block {
 public:
  Block(const Grid& grid, unsigned index, Schedule& schedule);

  // Runs until a wave is at an atomic access or a pause, or all have ended. Unless the schedule
  // switches, a wave runs as far ahead of the others as the barriers let it.
  Stop run();
  // Makes the next `run` start with another wave.
  void switch_wave();

 private:
  void arrive(const Stop& stop);

  unsigned index_;
  Schedule& schedule_;
  FencedMemory shared_;
  std::vector<Wave> waves_;
  std::deque<unsigned> ready_;
  Stop meeting_;  // Where the waves that are not ready wait.
};

}  // namespace riffle::fiber
