// Raw data in registers: words of 1 to 16 bytes, and a thread's share of a tile of one column.
#pragma once

#include "core/operators/prelude.h"
#include "plugins/gpu/kernels/vendor.h"

namespace riffle_gpu {

using riffle_op::bit_cast;

template <u32 Bytes>
struct alignas(Bytes) Vector {
  u32 parts[Bytes / 4];
};

template <u32 Bytes>
struct WordOf {
  using Type = Vector<Bytes>;
};
template <>
struct WordOf<1> {
  using Type = u8;
};
template <>
struct WordOf<2> {
  using Type = u16;
};
template <u32 Bytes>
using Word = typename WordOf<Bytes>::Type;

// `Count` items, packed in 32-bit registers. If they are at most 16 bytes, one access loads them.
template <class T, u32 Count>
class Group {
 public:
  static constexpr u32 kBytes = sizeof(T) * Count;
  using Item = Word<sizeof(T)>;

  template <bool Once>
  RIFFLE_INLINE void load(const T* aligned) {
    const auto* from = reinterpret_cast<const Word<kBytes>*>(aligned);
    if constexpr (kBytes < 4) {
      parts_[0] = *from;
    } else {
      const Vector<kBytes> vector = Once ? load_once(from) : *from;
      RIFFLE_UNROLL
      for (u32 part = 0; part < kBytes / 4; ++part) parts_[part] = vector.parts[part];
    }
  }

  RIFFLE_INLINE void store(T* aligned) const {
    auto* to = reinterpret_cast<Word<kBytes>*>(aligned);
    if constexpr (kBytes < 4) {
      *to = static_cast<Word<kBytes>>(parts_[0]);
    } else {
      Vector<kBytes> vector;
      RIFFLE_UNROLL
      for (u32 part = 0; part < kBytes / 4; ++part) vector.parts[part] = parts_[part];
      *to = vector;
    }
  }

  // Items must be set in order.
  RIFFLE_INLINE void set(u32 index, const T& value) {
    const Item item = bit_cast<Item>(value);
    if constexpr (sizeof(T) < 4) {
      u32& part = parts_[index * sizeof(T) / 4];
      const u32 shift = index * sizeof(T) % 4 * 8;
      part = (shift == 0 ? 0 : part) | u32{item} << shift;
    } else {
      RIFFLE_UNROLL
      for (u32 part = 0; part < kParts; ++part) parts_[index * kParts + part] = item.parts[part];
    }
  }

  // An item, ready for arithmetic.
  RIFFLE_INLINE Item get(u32 index) const {
    if constexpr (sizeof(T) == 1 && Count > 1) {
      return static_cast<Item>(byte_of(parts_[index / 4], index % 4));
    } else {
      return low(index);
    }
  }

  // The same, where only its own bytes will be stored.
  RIFFLE_INLINE Item low(u32 index) const {
    if constexpr (sizeof(T) < 4) {
      return static_cast<Item>(parts_[index * sizeof(T) / 4] >> (index * sizeof(T) % 4 * 8));
    } else {
      Item item;
      RIFFLE_UNROLL
      for (u32 part = 0; part < kParts; ++part) item.parts[part] = parts_[index * kParts + part];
      return item;
    }
  }

  // Stops the compiler from keeping narrow items unpacked, a register each, between two uses.
  RIFFLE_INLINE void keep_packed() {
    if constexpr (sizeof(T) < 4) {
      RIFFLE_UNROLL
      for (u32& part : parts_) RIFFLE_OPAQUE(part);
    }
  }

 private:
  static constexpr u32 kParts = sizeof(T) / 4;

  u32 parts_[(kBytes + 3) / 4];
};

}  // namespace riffle_gpu
