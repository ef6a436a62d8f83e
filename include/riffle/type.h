#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "riffle/error.h"

namespace riffle {

enum class Scalar : std::uint32_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
};

/// Storage for the 16-bit floats. Operators see both as float.
struct Half {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

/// The type of a column's items: a scalar, or a record of a fixed number of scalars.
class RIFFLE_API Type {
 public:
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

  constexpr Type(Scalar scalar = Scalar::uint8) : scalar_(scalar) {}

  /// A record of `length` scalars, such as a row of a matrix. Operators index it: `x[2]`.
  static Type row(Scalar scalar, std::size_t length);

  /// An opaque record. Operators convert it to a struct of the same size.
  static Type record(std::size_t bytes, std::size_t alignment = 1);

  /// A scalar for arithmetic types, a row for a std::array of them, and otherwise a record.
  template <class T>
  static Type of() {
    return describe(std::type_identity<std::remove_cv_t<T>>{});
  }

  constexpr Scalar scalar() const { return scalar_; }
  constexpr bool is_record() const { return length_ != 0; }
  /// The scalars in a record; 0 for a plain scalar.
  constexpr std::uint32_t length() const { return length_; }
  constexpr std::size_t alignment() const {
    constexpr std::array<std::uint8_t, 13> kBytes{1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return kBytes[static_cast<std::size_t>(scalar_)];
  }
  constexpr std::size_t bytes() const { return alignment() * std::max(length_, 1U); }
  /// "float32", or "uint8[12]" for a record.
  std::string name() const;

  friend constexpr bool operator==(Type, Type) = default;

 private:
  template <class T>
  static Type describe(std::type_identity<T>) {
    static_assert(std::is_trivially_copyable_v<T>, "Riffle moves items as bytes");
    if constexpr (std::is_same_v<T, bool>) {
      return Scalar::boolean;
    } else if constexpr (std::is_same_v<T, Half>) {
      return Scalar::float16;
    } else if constexpr (std::is_same_v<T, BFloat16>) {
      return Scalar::bfloat16;
    } else if constexpr (std::is_same_v<T, float>) {
      return Scalar::float32;
    } else if constexpr (std::is_same_v<T, double>) {
      return Scalar::float64;
    } else if constexpr (std::is_enum_v<T>) {
      return of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
      return static_cast<Scalar>(2 * std::bit_width(sizeof(T)) - (std::is_signed_v<T> ? 1 : 0));
    } else {
      return record(sizeof(T), alignof(T));
    }
  }

  template <class T, std::size_t N>
  static Type describe(std::type_identity<std::array<T, N>>) {
    return row(of<T>().scalar(), N * std::max(of<T>().length(), 1U));
  }

  Scalar scalar_;
  std::uint32_t length_ = 0;
};

}  // namespace riffle
