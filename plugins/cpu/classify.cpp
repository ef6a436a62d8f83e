#include "plugins/cpu/classify.h"

#include <cmath>
#include <cstring>
#include <utility>

#include "plugins/cpu/key_range.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/classify.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, kLineBytes / sizeof(T)>;

// Each test maps a vector of keys to a mask of lanes.
template <class T>
struct FloatInside {
  using Lane = T;
  T low;
  T high;

  HWY_INLINE auto operator()(hn::Vec<Tag<T>> keys) const {
    const Tag<T> d;
    return hn::And(hn::Le(hn::Set(d, low), keys), hn::Le(keys, hn::Set(d, high)));
  }
};

template <class T, bool Ranked>
struct BitsOutside {
  using Lane = T;
  T low;
  T span;

  HWY_INLINE auto operator()(hn::Vec<Tag<T>> keys) const {
    const Tag<T> d;
    if constexpr (Ranked) {
      const auto sign = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Tag<T>>(), keys));
      keys = hn::Xor(keys, hn::ShiftRight<1>(hn::BitCast(d, sign)));
    }
    return hn::Gt(hn::Sub(keys, hn::Set(d, low)), hn::Set(d, span));
  }
};

template <class Test>
HWY_INLINE std::uint64_t test_word(const Test& test, const typename Test::Lane* keys) {
  const Tag<typename Test::Lane> d;
  std::uint64_t word = 0;
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < kWordRows; lane += hn::MaxLanes(d)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(d, test(hn::LoadU(d, keys + lane)), reinterpret_cast<std::uint8_t*>(&bits));
    word |= bits << lane;
  }
  return word;
}

template <class Test>
HWY_NOINLINE std::size_t test_rows(const Test test, bool negate, const void* column,
                                   std::size_t first, std::size_t rows, std::size_t prefetch_bytes,
                                   std::uint64_t* mask) {
  using T = typename Test::Lane;
  const T* keys = static_cast<const T*>(column) + first;
  const std::uint64_t flip = negate ? kAllRows : 0;
  std::size_t selected = 0;
  for (; rows >= kWordRows; rows -= kWordRows, keys += kWordRows, ++mask) {
    if (prefetch_bytes != 0) prefetch(keys, prefetch_bytes, kWordRows * sizeof(T));
    *mask = test_word(test, keys) ^ flip;
    selected += hwy::PopCount(*mask);
  }
  if (rows != 0) {
    T last[kWordRows] = {};
    std::memcpy(last, keys, rows * sizeof(T));
    *mask = (test_word(test, last) ^ flip) & first_rows(rows);
    selected += hwy::PopCount(*mask);
  }
  return selected;
}

template <class Key, bool Outside>
std::size_t classify(const std::uint64_t* parameters, const void* const* keys, std::size_t first,
                     std::size_t rows, std::size_t prefetch_bytes, std::uint64_t* mask) {
  if constexpr (std::is_floating_point_v<Key>) {
    const FloatInside<Key> test{parameter<Key>(parameters, 0), parameter<Key>(parameters, 1)};
    return test_rows(test, Outside, keys[0], first, rows, prefetch_bytes, mask);
  } else {
    constexpr bool kRanked = !std::is_integral_v<Key> && sizeof(Key) == 2;
    KeyRange<hwy::UnsignedFromSize<sizeof(Key)>> range;
    if constexpr (std::is_integral_v<Key>) {
      range = integer_range<Key>(parameters);
    } else if constexpr (kRanked) {
      range = rank_range<Key>(parameters);
    } else {
      range = bool_range(parameters);
    }
    // An empty range spans every value, and is negated.
    const BitsOutside<decltype(range.low), kRanked> test{range.low, range.span};
    return test_rows(test, Outside == range.empty, keys[0], first, rows, prefetch_bytes, mask);
  }
}

template <class... Keys>
Classify choose(std::uint32_t scalar, bool outside) {
  constexpr Classify kVersions[][2] = {{classify<Keys, false>, classify<Keys, true>}...};
  return kVersions[scalar][outside ? 1 : 0];
}

}  // namespace

Classify choose_classify(std::uint32_t scalar, bool outside) {
  return choose<riffle_op::Bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, riffle_op::Half,
                riffle_op::BFloat16, float, double>(scalar, outside);
}

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(choose_classify);

Classify classify_range(Simd simd, std::uint32_t scalar, bool outside) {
  return RIFFLE_FOR_SIMD(simd, choose_classify)(scalar, outside);
}

}  // namespace riffle::cpu
#endif
