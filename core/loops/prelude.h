// How the bodies of loops see items that C++ has no type for. Unlike an operator, a body also
// writes them. It is compiled at run time, with no headers.
#pragma once

#include "core/algebra/prelude.h"

namespace riffle_op::loops {

RIFFLE_INLINE void store(Bool& item, bool value) { item.bits = value ? 1 : 0; }
RIFFLE_INLINE void store(Half& item, float value) { item = algebra::to_half(value); }
RIFFLE_INLINE void store(BFloat16& item, float value) { item = algebra::to_bfloat16(value); }

// An item that is read and assigned as a Value. It is no reference, so `auto` takes a copy.
template <class Stored, class Value>
struct Item {
  Stored stored;

  RIFFLE_INLINE operator Value() const { return value_of(stored); }
  RIFFLE_INLINE Item& operator=(Value value) {
    store(stored, value);
    return *this;
  }
#define RIFFLE_UPDATE(sign)                                   \
  template <class Other>                                      \
  RIFFLE_INLINE Item& operator sign##=(const Other & other) { \
    return *this = value_of(stored) sign other;               \
  }
  // clang-format off
  RIFFLE_UPDATE(+) RIFFLE_UPDATE(-) RIFFLE_UPDATE(*) RIFFLE_UPDATE(/)
  RIFFLE_UPDATE(&) RIFFLE_UPDATE(|) RIFFLE_UPDATE(^)
#undef RIFFLE_UPDATE
  // clang-format on
};

// The general `abs` would take it for an integer, and make -0 of 0.
template <class Stored>
RIFFLE_INLINE float abs(Item<Stored, float> item) {
  return fabsf(item);
}

// A record: index it, or convert it to or from a struct of the same size.
template <class T, size_t Length>
struct Row {
  T items[Length];

  RIFFLE_INLINE T& operator[](size_t index) { return items[index]; }
  RIFFLE_INLINE const T& operator[](size_t index) const { return items[index]; }
  static constexpr size_t size() { return Length; }

  template <class Struct, class = int Struct::*>
  RIFFLE_INLINE operator Struct() const {
    return bit_cast<Struct>(*this);
  }
  template <class Struct, class = int Struct::*>
  RIFFLE_INLINE Row& operator=(const Struct& value) {
    *this = bit_cast<Row>(value);
    return *this;
  }
  // It would take the other's bits, where a reader expects its values.
  template <class Other, size_t OtherLength>
  Row& operator=(const Row<Other, OtherLength>&) = delete;
};

}  // namespace riffle_op::loops
