#include "plugins/cpu/compress.h"

#include <array>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/compress.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riffle::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Copies an item of `Piece` to 2 * Piece - 1 bytes as two moves of a fixed size, which overlap.
template <std::size_t Piece>
HWY_INLINE void copy_item(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::memcpy(to, from, Piece);
  std::memcpy(to + bytes - Piece, from + bytes - Piece, Piece);
}

// Calls choose.operator()<Piece>() with copy_item's Piece for items of `bytes` bytes.
template <std::size_t Piece = kMaxCompressedBytes, class Choose>
HWY_INLINE auto with_piece(std::size_t bytes, Choose choose) {
  if constexpr (Piece > 1) {
    if (bytes < Piece) return with_piece<Piece / 2>(bytes, choose);
  }
  return choose.template operator()<Piece>();
}

// ---- An item at a time: records, sparse picks, and the rows after the last whole word ----

template <std::size_t Piece, bool Exact>
HWY_INLINE std::byte* walk_items(const Items& items, const Picks& picks, std::size_t first,
                                 std::size_t prefetch_bytes, std::byte* to) {
  const std::byte* const from = items.data;
  const std::size_t bytes = Exact ? Piece : items.item_bytes;
  for (const std::size_t row : picks.after(first)) {
    prefetch(from + row * bytes, prefetch_bytes, Piece);
    copy_item<Piece>(to, from + row * bytes, bytes);
    to += bytes;
  }
  return to;
}

HWY_INLINE std::byte* walk_numbers(const Items& items, const Picks& picks, std::size_t first,
                                   std::byte* to) {
  const std::uint64_t base = items.row;
  for (const std::size_t row : picks.after(first)) {
    const std::uint64_t number = base + row;
    std::memcpy(to, &number, sizeof number);
    to += sizeof number;
  }
  return to;
}

template <std::size_t Piece, bool Exact>
std::size_t pick_items(const Items& items, const Picks& picks, std::size_t prefetch_bytes,
                       std::byte* to) {
  return walk_items<Piece, Exact>(items, picks, 0, prefetch_bytes, to) - to;
}

std::size_t pick_numbers(const Items& items, const Picks& picks, std::size_t, std::byte* to) {
  return walk_numbers(items, picks, 0, to) - to;
}

// ---- A vector at a time ----

// Without AVX-512, narrow items are shuffled by a table, eight at a time.
template <class T>
constexpr bool kShuffled = sizeof(T) <= 2 && HWY_TARGET > HWY_AVX3&& HWY_TARGET != HWY_SCALAR;

// Without VBMI2, AVX-512 widens narrow items to 32 bits, so 16 fill a vector.
template <class T>
using Tag = hn::CappedTag<T, kShuffled<T>             ? 8
                             : HWY_TARGET == HWY_AVX3 ? 16
                                                      : 64 / sizeof(T)>;

// For each mask of eight items, the places of the picked items' bytes.
template <std::size_t ItemBytes>
alignas(kLineBytes) constexpr auto kShuffles = [] {
  std::array<std::array<std::uint8_t, 8 * ItemBytes>, 256> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t byte = 0, next = 0; byte < 8 * ItemBytes; ++byte) {
      if ((mask >> byte / ItemBytes & 1) != 0) table[mask][next++] = byte;
    }
  }
  return table;
}();

// Stores the whole vector, picked lanes first: an instruction that compresses straight to memory is
// microcoded on some processors. `bits` has a bit for each lane and no more.
template <class D>
HWY_INLINE std::byte* store_picked(D d, hn::Vec<D> vector, std::uint64_t bits, std::byte* to) {
  using T = hn::TFromD<D>;
  auto* const lanes = reinterpret_cast<T*>(to);
  if constexpr (HWY_TARGET == HWY_SCALAR) {
    hn::StoreU(vector, d, lanes);
  } else if constexpr (kShuffled<T>) {
    const auto shuffle = hn::Load(d, reinterpret_cast<const T*>(kShuffles<sizeof(T)>[bits].data()));
    hn::StoreU(hn::TableLookupBytes(vector, shuffle), d, lanes);
  } else {
    hn::StoreU(hn::CompressBits(vector, reinterpret_cast<const std::uint8_t*>(&bits)), d, lanes);
  }
  return to + hwy::PopCount(bits) * sizeof(T);
}

template <class T, bool Numbers = false>
std::size_t compress_lanes(const Items& items, const Picks& picks, std::size_t prefetch_bytes,
                           std::byte* const start) {
  const Tag<T> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  const auto [mask, rows, flip] = picks;
  const auto* const from = reinterpret_cast<const T*>(items.data);
  auto numbers = hn::Iota(d, Numbers ? items.row : 0);
  std::byte* to = start;
  std::size_t row = 0;
  for (; row + kWordRows <= rows; row += kWordRows) {
    const std::uint64_t word = mask[row / kWordRows] ^ flip;
    if constexpr (!Numbers) prefetch(from + row, prefetch_bytes, kWordRows * sizeof(T));
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kWordRows; lane += kLanes) {
      const std::uint64_t bits = word >> lane & first_rows(kLanes);
      if constexpr (Numbers) {
        to = store_picked(d, numbers, bits, to);
        numbers = hn::Add(numbers, hn::Set(d, kLanes));
      } else {
        to = store_picked(d, hn::LoadU(d, from + row + lane), bits, to);
      }
    }
  }
  if constexpr (Numbers) return walk_numbers(items, picks, row, to) - start;
  return walk_items<sizeof(T), true>(items, picks, row, 0, to) - start;
}

// Whether so few are picked that visiting each beats compressing every vector.
template <class T>
bool sparse(std::size_t picked, std::size_t rows) {
  constexpr std::size_t kLanes = hn::MaxLanes(Tag<T>());
  return kLanes == 1 || picked * kLanes * 8 < rows;
}

Compress compress_for(const Items& items, std::size_t picked, std::size_t rows) {
  if (items.data == nullptr) {
    return sparse<std::uint64_t>(picked, rows) ? pick_numbers : compress_lanes<std::uint64_t, true>;
  }
  return with_piece(items.item_bytes, [&]<std::size_t Piece>() -> Compress {
    if (items.item_bytes != Piece) return pick_items<Piece, false>;
    if constexpr (Piece <= 8) {
      using T = hwy::UnsignedFromSize<Piece>;
      if (!sparse<T>(picked, rows)) return compress_lanes<T>;
    }
    return pick_items<Piece, true>;
  });
}

template <std::size_t Piece, bool Exact>
void reverse_items(std::byte* HWY_RESTRICT to, const std::byte* HWY_RESTRICT from,
                   std::size_t bytes, std::size_t item_bytes) {
  const std::size_t step = Exact ? Piece : item_bytes;
  const std::size_t count = bytes / step;
  for (std::size_t i = 0; i < count; ++i) {
    copy_item<Piece>(to + i * step, from + (count - 1 - i) * step, step);
  }
}

void reverse(std::byte* to, const std::byte* from, std::size_t bytes, std::size_t item_bytes) {
  with_piece(item_bytes, [&]<std::size_t Piece>() -> Reverse {
    return item_bytes == Piece ? reverse_items<Piece, true> : reverse_items<Piece, false>;
  })(to, from, bytes, item_bytes);
}

void stream_lines(std::byte* to, const std::byte* from, std::size_t bytes) {
  const hn::ScalableTag<std::uint64_t> d;
  for (std::size_t at = 0; at < bytes; at += hn::Lanes(d) * sizeof(std::uint64_t)) {
    hn::Stream(hn::LoadU(d, reinterpret_cast<const std::uint64_t*>(from + at)), d,
               reinterpret_cast<std::uint64_t*>(to + at));
  }
}

}  // namespace

Compressor make_compressor() {
  return {.name = hwy::TargetName(HWY_TARGET),
          .vector_bytes = hn::Lanes(hn::ScalableTag<std::uint32_t>()) * sizeof(std::uint32_t),
          .compress_for = compress_for,
          .reverse = reverse,
          .stream_lines = stream_lines};
}

}  // namespace riffle::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riffle::cpu {

HWY_EXPORT(make_compressor);

Compressor compressor(Simd simd) { return RIFFLE_FOR_SIMD(simd, make_compressor)(); }

void finish_streaming() { hwy::FlushStream(); }

}  // namespace riffle::cpu
#endif
