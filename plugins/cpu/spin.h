// Short waits of one thread for another.
#pragma once

#include <hwy/cache_control.h>

#include <thread>

namespace riffle::cpu {

template <class Condition>
void spin_until(const Condition& holds) {
  constexpr int kSpins = 1024;
  for (int spins = 0; !holds();) {
    if (spins < kSpins) {
      ++spins;
      hwy::Pause();
    } else {
      std::this_thread::yield();  // The other thread may be waiting for this core.
    }
  }
}

}  // namespace riffle::cpu
