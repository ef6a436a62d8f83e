// What every operator's text can use, on every backend. It is compiled at run time, with no
// headers.
#pragma once

#ifndef RIFFLE_INLINE
#define RIFFLE_INLINE inline __attribute__((always_inline))
#define RIFFLE_LIBM(name) __builtin_##name
#endif

namespace riffle_op {

using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long long;
using uint64_t = unsigned long long;
using size_t = decltype(sizeof 0);

template <class... Types>
struct List {};

template <class To, class From>
RIFFLE_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the type must have the size of the column's items");
  To to;
  if constexpr (sizeof from <= 256) {
    const From copy = from;  // NVRTC's memcpy would read device memory a byte at a time.
    RIFFLE_LIBM(memcpy)(&to, &copy, sizeof to);
  } else {
    RIFFLE_LIBM(memcpy)(&to, &from, sizeof to);
  }
  return to;
}
// An array cannot be copied as a whole.
template <class To, class Item, size_t Length>
RIFFLE_INLINE To bit_cast(const Item (&from)[Length]) {
  static_assert(sizeof(To) == sizeof from, "the type must have the size of the array");
  To to;
  RIFFLE_LIBM(memcpy)(&to, from, sizeof to);
  return to;
}

// How the scalars that C++ lacks lie in memory, and the value that an operator sees for each.
struct Bool {
  uint8_t bits;
};
struct Half {
  uint16_t bits;
};
struct BFloat16 {
  uint16_t bits;
};

template <class T>
RIFFLE_INLINE const T& value_of(const T& item) {
  return item;  // NOLINT(bugprone-return-const-ref-from-parameter)
}
RIFFLE_INLINE bool value_of(Bool item) { return item.bits != 0; }
RIFFLE_INLINE float value_of(BFloat16 item) { return bit_cast<float>(uint32_t{item.bits} << 16); }
RIFFLE_INLINE float value_of(Half item) {
#ifdef RIFFLE_HALF_TO_FLOAT
  return RIFFLE_HALF_TO_FLOAT(item.bits);
#else
  // Free of branches, so that it vectorises, and of subnormal floats, which a host may flush.
  const uint32_t magnitude = item.bits & 0x7fffU;
  const uint32_t special = 0U - static_cast<uint32_t>(magnitude >= 0x7c00U);
  const uint32_t tiny = 0U - static_cast<uint32_t>(magnitude < 0x400U);
  const uint32_t normal = ((magnitude << 13) + (112U << 23)) | (special & 0x7f800000U);
  const auto small = bit_cast<uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  return bit_cast<float>((small & tiny) | (normal & ~tiny) | (item.bits & 0x8000U) << 16);
#endif
}

// An item of a record column: index it, or convert it to a struct of the same size.
template <class T, size_t Length>
struct Record {
  T items[Length];

  RIFFLE_INLINE auto operator[](size_t index) const { return value_of(items[index]); }
  static constexpr size_t size() { return Length; }

  template <class Struct, class = int Struct::*>
  RIFFLE_INLINE operator Struct() const {
    return bit_cast<Struct>(*this);
  }
};

// The math functions, with <cmath>'s rule: float stays float, and anything else becomes double.
#define RIFFLE_UNARY(name)                                                 \
  RIFFLE_INLINE float name##f(float a) { return RIFFLE_LIBM(name##f)(a); } \
  RIFFLE_INLINE float name(float a) { return name##f(a); }                 \
  template <class A>                                                       \
  RIFFLE_INLINE double name(A a) {                                         \
    return RIFFLE_LIBM(name)(static_cast<double>(a));                      \
  }
#define RIFFLE_BINARY(name)                                                            \
  RIFFLE_INLINE float name##f(float a, float b) { return RIFFLE_LIBM(name##f)(a, b); } \
  RIFFLE_INLINE float name(float a, float b) { return name##f(a, b); }                 \
  template <class A, class B>                                                          \
  RIFFLE_INLINE double name(A a, B b) {                                                \
    return RIFFLE_LIBM(name)(static_cast<double>(a), static_cast<double>(b));          \
  }
// clang-format off
RIFFLE_UNARY(sqrt) RIFFLE_UNARY(cbrt) RIFFLE_UNARY(fabs) RIFFLE_UNARY(floor) RIFFLE_UNARY(ceil)
RIFFLE_UNARY(trunc) RIFFLE_UNARY(round) RIFFLE_UNARY(rint) RIFFLE_UNARY(exp) RIFFLE_UNARY(exp2)
RIFFLE_UNARY(expm1) RIFFLE_UNARY(log) RIFFLE_UNARY(log2) RIFFLE_UNARY(log10) RIFFLE_UNARY(log1p)
RIFFLE_UNARY(sin) RIFFLE_UNARY(cos) RIFFLE_UNARY(tan) RIFFLE_UNARY(asin) RIFFLE_UNARY(acos)
RIFFLE_UNARY(atan) RIFFLE_UNARY(sinh) RIFFLE_UNARY(cosh) RIFFLE_UNARY(tanh) RIFFLE_UNARY(erf)
RIFFLE_BINARY(pow) RIFFLE_BINARY(fmod) RIFFLE_BINARY(hypot) RIFFLE_BINARY(atan2)
RIFFLE_BINARY(fmin) RIFFLE_BINARY(fmax) RIFFLE_BINARY(copysign)
#undef RIFFLE_UNARY
#undef RIFFLE_BINARY

RIFFLE_INLINE float abs(float a) { return fabs(a); }
// clang-format on
RIFFLE_INLINE double abs(double a) { return fabs(a); }
template <class A>
RIFFLE_INLINE auto abs(A a) {
  return a > 0 ? +a : -a;
}

template <class A>
RIFFLE_INLINE bool isnan(A a) {
  return a != a;  // NOLINT(misc-redundant-expression)
}
template <class A>
RIFFLE_INLINE bool isfinite(A a) {
  return !isnan(a * 0);
}
template <class A>
RIFFLE_INLINE bool isinf(A a) {
  return !isnan(a) && !isfinite(a);
}
template <class A>
RIFFLE_INLINE bool signbit(A a) {
  return bit_cast<int64_t>(static_cast<double>(a)) < 0;
}

// Both propagate NaN.
template <class A, class B>
RIFFLE_INLINE auto min(A a, B b) {
  return b < a || isnan(b) ? b : a;
}
template <class A, class B>
RIFFLE_INLINE auto max(A a, B b) {
  return a < b || isnan(b) ? b : a;
}

template <class A>
constexpr bool kFloating = static_cast<A>(0.5) != 0 && static_cast<A>(0.5) != 1;

// A bucket function's result as an id. NaN, and a float past every id, stay out of range.
template <class A>
RIFFLE_INLINE int64_t to_id(A a) {
  if constexpr (kFloating<A>) {
    return fabs(a) < static_cast<A>(0x1p62) ? static_cast<int64_t>(floor(a)) : -1;
  } else {
    return static_cast<int64_t>(a);
  }
}

// The hash of docs/buckets.md. Equal numbers hash alike across the integer types, and across the
// floating-point ones.
template <class A>
RIFFLE_INLINE uint64_t hash_step(uint64_t state, A a) {
  if constexpr (kFloating<A>) {
    state ^= isnan(a) ? 0x7ff8000000000000ULL : bit_cast<uint64_t>(static_cast<double>(a) + 0.0);
  } else {
    state ^= static_cast<uint64_t>(a);
  }
  state = (state ^ state >> 32) * 0xd6e8feb86659fd93ULL;
  state = (state ^ state >> 32) * 0xd6e8feb86659fd93ULL;
  return state ^ state >> 32;
}
template <class T, size_t Length>
RIFFLE_INLINE uint64_t hash_step(uint64_t state, const Record<T, Length>& record) {
  for (size_t index = 0; index < Length; ++index) state = hash_step(state, record[index]);
  return state;
}

constexpr uint64_t kHashSeed = 0x9e3779b97f4a7c15ULL;

template <class... Values>
RIFFLE_INLINE uint64_t hash(const Values&... values) {
  uint64_t state = kHashSeed;
  ((state = hash_step(state, values)), ...);
  return state;
}

RIFFLE_INLINE uint32_t hash_bucket(uint64_t hashed, uint32_t buckets) {
  return static_cast<uint32_t>((hashed >> 32) * buckets >> 32);
}

// How many of the sorted items do not exceed `a`. Every call takes the same number of steps.
template <class T, class A>
RIFFLE_INLINE uint32_t count_not_above(const T* sorted, uint32_t count, A a) {
  uint32_t low = 0;
  for (uint32_t span = count + 1; span > 1; span -= span / 2) {
    if (!(a < value_of(sorted[low + span / 2 - 1]))) low += span / 2;
  }
  return low;
}

#ifndef INFINITY
#define INFINITY (::riffle_op::bit_cast<float>(0x7f800000U))
#endif
#ifndef NAN
#define NAN (::riffle_op::bit_cast<float>(0x7fc00000U))
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

namespace std = ::riffle_op;

}  // namespace riffle_op
