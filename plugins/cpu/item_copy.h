// Copies items of any size with moves of a fixed size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "plugins/cpu/simd.h"

namespace riffle::cpu {

// Copies an item of `Piece` to 2 * Piece - 1 bytes as two moves of a fixed size, which overlap.
template <std::size_t Piece>
[[gnu::always_inline]] inline void copy_item(std::byte* to, const std::byte* from,
                                             std::size_t bytes) {
  std::memcpy(to, from, Piece);
  std::memcpy(to + bytes - Piece, from + bytes - Piece, Piece);
}

// Calls choose.operator()<Piece>() with copy_item's Piece, at most `Most`, for items of `bytes`.
template <std::size_t Most, class Choose>
[[gnu::always_inline]] inline auto with_piece(std::size_t bytes, Choose choose) {
  if constexpr (Most > 1) {
    if (bytes < Most) return with_piece<Most / 2>(bytes, choose);
  }
  return choose.template operator()<Most>();
}

// An item's size, which the compiler knows if it is `Exact`ly a Piece.
template <std::size_t Piece, bool Exact>
struct ItemSize {
  std::size_t given;

  std::size_t bytes() const { return Exact ? Piece : given; }
  void copy(std::byte* to, const std::byte* from) const {
    if constexpr (Exact) {
      std::memcpy(to, from, Piece);
    } else {
      copy_item<Piece>(to, from, given);
    }
  }
};

// Calls body(ItemSize) for items of fewer than 2 * Most bytes.
template <std::size_t Most, class Body>
auto with_item_size(std::size_t bytes, const Body& body) {
  return with_piece<Most>(bytes, [&]<std::size_t Piece>() {
    return bytes == Piece ? body(ItemSize<Piece, true>{bytes})
                          : body(ItemSize<Piece, false>{bytes});
  });
}

// Calls put(take(ids[i]), the address of item i), and prefetches the items as it goes. Several are
// taken before they are put, because stores to one table are faster together.
template <class Size, class Take, class Put>
void for_each_item(std::span<const std::uint32_t> ids, const std::byte* items, const Size size,
                   std::size_t prefetch_bytes, const Take take, const Put put) {
  constexpr std::size_t kTogether = 8;
  const std::uint32_t* id = ids.data();
  for (const std::uint32_t* const end = id + ids.size() / kTogether * kTogether; id != end;
       id += kTogether, items += kTogether * size.bytes()) {
    if (size.bytes() < kLineBytes) prefetch(items, prefetch_bytes, kTogether * size.bytes());
    std::uint64_t taken[kTogether];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTogether; ++i) taken[i] = take(id[i]);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTogether; ++i) put(taken[i], items + i * size.bytes());
  }
  for (std::size_t i = 0; i < ids.size() % kTogether; ++i)
    put(take(id[i]), items + i * size.bytes());
}

}  // namespace riffle::cpu
