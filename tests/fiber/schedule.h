// The liberties that one launch takes. A GPU may take any of them.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace riffle::fiber {

class Schedule {
 public:
  enum class Order { forward, reverse, shuffled };

  // `occupancy` is the number of blocks that the device said it could hold.
  Schedule(std::uint64_t seed, unsigned occupancy);

  // 0 to count - 1, in the given order.
  std::vector<unsigned> arrange(Order order, unsigned count);
  std::uint64_t draw() { return random_(); }
  // True once in `odds` times; never if that is 0.
  bool once_in(unsigned odds) { return odds != 0 && draw() % odds == 0; }
  std::string describe() const;

  Order blocks;  // The order in which they start.
  Order waves;
  Order lanes;
  unsigned resident;     // The blocks that really fit.
  unsigned switch_odds;  // That a wave gives way at a collective or an atomic access.
  unsigned stall_odds;   // That a block stalls as it starts, or before an atomic write.
  unsigned patience;     // A stall lasts until the others have polled in vain this often.

 private:
  std::mt19937_64 random_;
};

}  // namespace riffle::fiber
