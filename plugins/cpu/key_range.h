// Turns a built-in operator's bounds into a test on the keys' own bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <ranges>
#include <type_traits>

#include "core/operators/prelude.h"

namespace riffle::cpu {

template <class T>
T parameter(const std::uint64_t* parameters, int index) {
  T value;
  std::memcpy(&value, parameters + index, sizeof value);
  return value;
}

// The `span + 1` unsigned values that start at `low`, wrapping round; or none.
template <class Bits>
struct KeyRange {
  Bits low = 0;
  Bits span = std::numeric_limits<Bits>::max();
  bool empty = true;

  template <class Number>
  static KeyRange between(Number low, Number high) {
    if (low > high) return {};
    return {static_cast<Bits>(low),
            static_cast<Bits>(static_cast<Bits>(high) - static_cast<Bits>(low)), false};
  }
};

template <class Key>
KeyRange<std::make_unsigned_t<Key>> integer_range(const std::uint64_t* parameters) {
  using Bound = decltype(+Key{});
  return KeyRange<std::make_unsigned_t<Key>>::between(
      std::max<Bound>(parameter<Bound>(parameters, 0), std::numeric_limits<Key>::min()),
      std::min<Bound>(parameter<Bound>(parameters, 1), std::numeric_limits<Key>::max()));
}

inline KeyRange<std::uint8_t> bool_range(const std::uint64_t* parameters) {
  const auto inside = [&](int value) {
    return parameter<int>(parameters, 0) <= value && value <= parameter<int>(parameters, 1);
  };
  return KeyRange<std::uint8_t>::between(inside(0) ? 0 : 1, inside(1) ? 255 : 0);
}

// A 16-bit float's rank is its bits as an int16, with the magnitude inverted if it is negative.
// Ranks rise with the values, and NaNs lie beyond the infinities.
template <class Key>
KeyRange<std::uint16_t> rank_range(const std::uint64_t* parameters) {
  constexpr int kInfinity = std::is_same_v<Key, riffle_op::Half> ? 0x7c00 : 0x7f80;
  const auto first_rank_not = [](auto holds) {
    const auto ranks = std::views::iota(~kInfinity, kInfinity + 1);
    const auto found = std::ranges::partition_point(ranks, holds, [](int rank) {
      return riffle_op::value_of(Key{static_cast<std::uint16_t>(rank < 0 ? rank ^ 0x7fff : rank)});
    });
    return ~kInfinity + static_cast<int>(found - ranks.begin());
  };
  const auto low = parameter<float>(parameters, 0);
  const auto high = parameter<float>(parameters, 1);
  return KeyRange<std::uint16_t>::between(
      first_rank_not([&](float value) { return !(low <= value); }),
      first_rank_not([&](float value) { return value <= high; }) - 1);
}

}  // namespace riffle::cpu
