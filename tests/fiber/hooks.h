// How a compiled kernel reaches the executor. Both sides compile this file.
#pragma once

namespace riffle_fiber {

constexpr unsigned kMostLanes = 64;

// A line of kernel source. As a default argument, `here()` is the caller's.
struct Site {
  static constexpr Site here(const char* file = __builtin_FILE(),
                             unsigned line = __builtin_LINE()) {
    return {file, line};
  }

  const char* file;
  unsigned line;
};

// What a wave's lanes brought to a collective.
struct Gathered {
  unsigned values[kMostLanes];
  unsigned sum;
  unsigned long long nonzero;  // A bit for each lane.
};

struct Axes {
  // Where the item of this number lies in a box of these sizes.
  Axes place(unsigned number) const { return {number % x, number / x % y, number / x / y}; }

  unsigned x;
  unsigned y;
  unsigned z;
};

struct Hooks {
  // The running thread's.
  unsigned thread;
  unsigned block;
  unsigned blocks;
  void* shared;
  Axes grid_shape;
  Axes block_shape;

  // Waits for the whole wave. The result holds until this lane's next collective.
  const Gathered& (*gather)(unsigned value, Site site);
  void (*barrier)(Site site);
  // Come before an atomic access to device memory. Other waves and blocks may run in them.
  void (*before_read)();
  void (*before_write)();
  void (*pause)(Site site);
  // Ends the launch with an error.
  void (*fail)(const char* problem, Site site);
};

}  // namespace riffle_fiber
