// The built-in monoids, and the conversions round them, on every backend. It is compiled at run
// time with no headers, and by the plugins that have built-in kernels.
#pragma once

#include "core/operators/prelude.h"

namespace riffle_op::algebra {

template <class A, class B>
inline constexpr bool kSame = false;
template <class A>
inline constexpr bool kSame<A, A> = true;

template <class T>
constexpr bool kSigned = static_cast<T>(-1) < static_cast<T>(1) && !kSame<T, bool>;

// Whether the grouping of terms may change a result's bits.
template <class T>
constexpr bool kMayRound = __is_class(T) || kSame<T, float> || kSame<T, double>;

template <class T>
RIFFLE_INLINE T highest() {
  if constexpr (kFloating<T>) {
    return INFINITY;
  } else {
    return static_cast<T>(~0ULL >> (64 - 8 * sizeof(T) + (kSigned<T> ? 1 : 0)));
  }
}

template <class T>
RIFFLE_INLINE T lowest() {
  if constexpr (kFloating<T>) {
    return -INFINITY;
  } else {
    return kSigned<T> ? static_cast<T>(-1 - highest<T>()) : T{0};
  }
}

// C++'s conversion between scalars, but a float saturates in an integer, and NaN gives 0.
template <class To, class From>
RIFFLE_INLINE To convert(From value) {
  if constexpr (kFloating<From> && !kFloating<To> && !kSame<To, bool>) {
    if (value >= static_cast<From>(highest<To>())) return highest<To>();
    if (value <= static_cast<From>(lowest<To>())) return lowest<To>();
    if (isnan(value)) return 0;
  }
  return static_cast<To>(value);
}

// The same, but an integer saturates too, so that no two values change their order.
template <class To, class From>
RIFFLE_INLINE To saturate(From value) {
  if constexpr (!kFloating<From> && !kFloating<To> && !kSame<To, bool> && !kSame<To, From>) {
#ifdef RIFFLE_OPAQUE
    // In whole words: for sm_90, CUDA 13.0 fuses a 16-bit minimum and a later comparison wrongly.
    if constexpr (sizeof value < 4) {
      int32_t word = +value;
      RIFFLE_OPAQUE(word);
      return saturate<To>(word);
    }
#endif
    if constexpr (kSigned<From>) {
      if (value < 0) {
        return value < static_cast<int64_t>(lowest<To>()) ? lowest<To>() : static_cast<To>(value);
      }
    }
    if (static_cast<uint64_t>(value) > static_cast<uint64_t>(highest<To>())) return highest<To>();
  }
  return convert<To>(value);
}

// Both round to the nearest, and ties to even.
RIFFLE_INLINE BFloat16 to_bfloat16(float value) {
  const auto bits = bit_cast<uint32_t>(value);
  return {static_cast<uint16_t>(isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
}
RIFFLE_INLINE Half to_half(float value) {
  const auto bits = bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fffffffU;
  const uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
  // A half's subnormals are as far apart as the floats just above 0.5.
  const uint32_t tiny = bit_cast<uint32_t>(bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
  const uint32_t rounded = magnitude < 113U << 23 ? tiny : min(normal, 0x7c00U);
  return {static_cast<uint16_t>(isnan(value) ? 0x7e00 : rounded | (bits >> 16 & 0x8000U))};
}

// Integers wrap in both.
template <class T>
RIFFLE_INLINE T add(T a, T b) {
  if constexpr (kFloating<T>) {
    return a + b;
  } else {
    return static_cast<T>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
  }
}
template <class T>
RIFFLE_INLINE T multiply(T a, T b) {
  if constexpr (kFloating<T>) {
    return a * b;
  } else {
    return static_cast<T>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
  }
}

// A monoid has `identity` and `combine`. Its `fit` converts a scalar into the accumulator, and the
// accumulator into the output. The `fit` of its `Casting` converts a key into an operand.
struct Converting {
  using Casting = Converting;

  template <class To, class From>
  static RIFFLE_INLINE To fit(From value) {
    return convert<To>(value);
  }
};

struct Plus : Converting {
  template <class T>
  static RIFFLE_INLINE T identity() {
    return T{0};
  }
  template <class T>
  static RIFFLE_INLINE T combine(T a, T b) {
    return add(a, b);
  }
};

struct Times : Converting {
  template <class T>
  static RIFFLE_INLINE T identity() {
    return T{1};
  }
  template <class T>
  static RIFFLE_INLINE T combine(T a, T b) {
    return multiply(a, b);
  }
};

template <bool All>
struct Logical {
  using Casting = Converting;

  template <class To, class From>
  static RIFFLE_INLINE To fit(From value) {
    return static_cast<To>(value != From{0});
  }
  template <class T>
  static RIFFLE_INLINE T identity() {
    return static_cast<T>(All);
  }
  template <class T>
  static RIFFLE_INLINE T combine(T a, T b) {
    return All ? multiply(a, b) : max(a, b);
  }
};
using And = Logical<true>;
using Or = Logical<false>;

// The two choices differ only for zeros, or with a NaN. Their bits together are then -0, or a NaN.
RIFFLE_INLINE float least(float a, float b) {
  return bit_cast<float>(bit_cast<uint32_t>(a < b ? a : b) | bit_cast<uint32_t>(b < a ? b : a));
}
RIFFLE_INLINE double least(double a, double b) {
  return bit_cast<double>(bit_cast<uint64_t>(a < b ? a : b) | bit_cast<uint64_t>(b < a ? b : a));
}

template <bool Least>
struct Extreme {
  using Casting = Extreme;

  template <class To, class From>
  static RIFFLE_INLINE To fit(From value) {
    return saturate<To>(value);
  }
  template <class T>
  static RIFFLE_INLINE T identity() {
    return Least ? highest<T>() : lowest<T>();
  }
  // Every NaN gives the same NaN, and -0 is below 0, so the bits never depend on the order.
  template <class T>
  static RIFFLE_INLINE T combine(T a, T b) {
    if constexpr (kFloating<T>) {
      const T nearer = Least ? least(a, b) : -least(-a, -b);
      return isnan(nearer) ? static_cast<T>(NAN) : nearer;
    } else {
      return (Least ? b < a : a < b) ? b : a;
    }
  }
  // The multiply of min_plus and max_plus. The integers' identity stands for infinity, unless it
  // is 0, and their sum saturates.
  template <class T>
  static RIFFLE_INLINE T extend(T a, T b) {
    const T sum = add(a, b);
    if constexpr (!kFloating<T> && !kSame<T, bool>) {
      const bool infinite = a == identity<T>() || b == identity<T>();
      if (infinite && identity<T>() != 0) return identity<T>();
      if (b > 0 ? sum < a : sum > a) return b > 0 ? highest<T>() : lowest<T>();
    }
    return sum;
  }
};
using Min = Extreme<true>;
using Max = Extreme<false>;

// A value as it lies in memory, for a `Stored` scalar or record.
template <class Stored, class Monoid = Converting, class T>
RIFFLE_INLINE Stored stored_as(const T& value) {
  if constexpr (kSame<Stored, Bool>) {
    return {static_cast<uint8_t>(value != T{0})};
  } else if constexpr (kSame<Stored, Half>) {
    return to_half(Monoid::template fit<float>(value));
  } else if constexpr (kSame<Stored, BFloat16>) {
    return to_bfloat16(Monoid::template fit<float>(value));
  } else if constexpr (__is_class(Stored)) {
    return bit_cast<Stored>(value);
  } else {
    return Monoid::template fit<Stored>(value);
  }
}

// A key as the multiply sees it.
template <class Operand, class Monoid, class Key>
RIFFLE_INLINE auto operand(const Key& key) {
  return value_of(stored_as<Operand, typename Monoid::Casting>(value_of(key)));
}

}  // namespace riffle_op::algebra
