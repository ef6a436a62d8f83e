#include "tests/fiber/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace riffle::fiber {

Schedule::Schedule(std::uint64_t seed, unsigned occupancy) : random_(seed) {
  const auto one_of = [&]<class T>(std::initializer_list<T> choices) {
    return std::data(choices)[draw() % choices.size()];
  };
  for (Order* order : {&blocks, &waves, &lanes}) {
    *order = one_of({Order::forward, Order::reverse, Order::shuffled});
  }
  resident = std::min(occupancy, one_of({1U, 2U, occupancy / 2 + 1, occupancy, occupancy}));
  switch_odds = one_of({0U, 0U, 1U, 2U, 16U});
  stall_odds = one_of({0U, 2U, 8U, 64U});
  patience = one_of({4U, 32U, 512U});
}

std::vector<unsigned> Schedule::arrange(Order order, unsigned count) {
  std::vector<unsigned> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (order == Order::reverse) std::ranges::reverse(numbers);
  if (order == Order::shuffled) std::ranges::shuffle(numbers, random_);
  return numbers;
}

std::string Schedule::describe() const {
  const auto name = [](Order order) {
    return order == Order::forward ? "forward" : (order == Order::reverse ? "reverse" : "shuffled");
  };
  return fmt::format("blocks {}, waves {}, lanes {}, {} resident, switch odds {}, stall odds {}",
                     name(blocks), name(waves), name(lanes), resident, switch_odds, stall_odds);
}

}  // namespace riffle::fiber
