#include "plugins/cpu/compress.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "plugins/cpu/item_copy.h"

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

// ---- An item at a time: records, sparse picks, and the rows after the last whole word ----

template <std::size_t Piece, bool Exact>
std::size_t pick_items(const Source& source, std::size_t first, std::size_t last,
                       std::byte* const start) {
  const auto [items, picks, prefetch_bytes] = source;
  const std::size_t bytes = Exact ? Piece : items.item_bytes;
  std::byte* to = start;
  for (const std::size_t row : PickedRows(picks, first, last)) {
    prefetch(items.data + row * bytes, prefetch_bytes, Piece);
    copy_item<Piece>(to, items.data + row * bytes, bytes);
    to += bytes;
  }
  return to - start;
}

std::size_t pick_numbers(const Source& source, std::size_t first, std::size_t last,
                         std::byte* const start) {
  const std::uint64_t base = source.items.row;
  std::byte* to = start;
  for (const std::size_t row : PickedRows(source.picks, first, last)) {
    const std::uint64_t number = base + row;
    std::memcpy(to, &number, sizeof number);
    to += sizeof number;
  }
  return to - start;
}

// ---- A vector at a time ----

// Where no instruction compresses such lanes, a table drives a shuffle of up to 16 bytes.
template <class T>
constexpr bool kShuffled = HWY_MAX_BYTES == 16 || (sizeof(T) <= 2 && HWY_TARGET > HWY_AVX3_DL);

template <class T>
using Tag = hn::CappedTag<T, kShuffled<T> ? HWY_MIN(8, 16 / sizeof(T)) : kLineBytes / sizeof(T)>;

// For each mask of lanes, the places of the picked lanes' bytes.
template <std::size_t Lanes, std::size_t LaneBytes>
alignas(kLineBytes) constexpr auto kShuffles = [] {
  std::array<std::array<std::uint8_t, Lanes * LaneBytes>, 1U << Lanes> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    for (std::size_t byte = 0, next = 0; byte < Lanes * LaneBytes; ++byte) {
      if ((mask >> byte / LaneBytes & 1) != 0) table[mask][next++] = byte;
    }
  }
  return table;
}();

// The picked lanes first. `bits` has a bit for each lane and no more.
template <class T>
HWY_INLINE hn::Vec<Tag<T>> pack(hn::Vec<Tag<T>> vector, std::uint64_t bits) {
  const Tag<T> d;
  if constexpr (hn::MaxLanes(d) == 1) {
    return vector;
  } else if constexpr (kShuffled<T>) {
    const auto& shuffle = kShuffles<hn::MaxLanes(d), sizeof(T)>[bits];
    return hn::TableLookupBytes(vector, hn::Load(d, reinterpret_cast<const T*>(shuffle.data())));
  } else {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // Highway zeroes the other lanes, and AMD's processors then wait for the register's old value.
    const __m512i raw = vector.raw;
    if constexpr (sizeof(T) == 1) return {_mm512_mask_compress_epi8(raw, bits, raw)};
    if constexpr (sizeof(T) == 2) return {_mm512_mask_compress_epi16(raw, bits, raw)};
    if constexpr (sizeof(T) == 4) return {_mm512_mask_compress_epi32(raw, bits, raw)};
#endif
    return hn::CompressBits(vector, reinterpret_cast<const std::uint8_t*>(&bits));
  }
}

// It stores whole vectors, because compressing straight to memory is microcoded on some processors.
template <class T, bool Far, bool Numbers = false>
std::size_t compress_lanes(const Source& source, std::size_t row, std::size_t last,
                           std::byte* const start) {
  const Tag<T> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  constexpr std::size_t kOutputAhead = 8 * kLineBytes;
  const auto [items, picks, prefetch_bytes] = source;
  const auto* const from = reinterpret_cast<const T*>(items.data);
  auto numbers = hn::Iota(d, Numbers ? items.row + row : 0);
  std::byte* to = start;
  for (; row + kWordRows <= last; row += kWordRows) {
    const std::uint64_t word = picks.word_at(row);
    if (!Numbers && prefetch_bytes != 0)
      prefetch(from + row, prefetch_bytes, kWordRows * sizeof(T));
    if constexpr (Far) prefetch_output(to, kOutputAhead, kWordRows * sizeof(T));
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kWordRows; lane += kLanes) {
      const std::uint64_t bits = word >> lane & first_rows(kLanes);
      const auto vector = Numbers ? numbers : hn::LoadU(d, from + row + lane);
      hn::StoreU(pack<T>(vector, bits), d, reinterpret_cast<T*>(to));
      to += hwy::PopCount(bits) * sizeof(T);
      numbers = hn::Add(numbers, hn::Set(d, kLanes));
    }
  }
  if (row < last)
    to += (Numbers ? pick_numbers : pick_items<sizeof(T), true>)(source, row, last, to);
  return to - start;
}

// Whether so few are picked that visiting each beats compressing every vector.
template <class T>
bool sparse(std::size_t picked, std::size_t rows) {
  constexpr std::size_t kLanes = hn::MaxLanes(Tag<T>());
  return kLanes == 1 || picked * kLanes * 4 < rows;
}

Compress compress_for(const Items& items, std::size_t picked, std::size_t rows, bool far) {
  if (items.data == nullptr) {
    using T = std::uint64_t;
    if (sparse<T>(picked, rows)) return pick_numbers;
    return far ? compress_lanes<T, true, true> : compress_lanes<T, false, true>;
  }
  return with_piece<kMaxCompressedBytes>(items.item_bytes, [&]<std::size_t Piece>() -> Compress {
    if (items.item_bytes != Piece) return pick_items<Piece, false>;
    if constexpr (Piece <= 8) {
      using T = hwy::UnsignedFromSize<Piece>;
      if (!sparse<T>(picked, rows)) return far ? compress_lanes<T, true> : compress_lanes<T, false>;
    }
    return pick_items<Piece, true>;
  });
}

// ---- Several shares at once ----

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
template <class T, bool Exact>
HWY_INLINE void store_first(hn::Vec<Tag<T>> vector, std::size_t count, std::byte* to) {
  const Tag<T> d;
  if constexpr (Exact) {
    hn::BlendedStore(vector, hn::FirstN(d, count), d, reinterpret_cast<T*>(to));
  } else {
    hn::StoreU(vector, d, reinterpret_cast<T*>(to));
  }
}

// The lanes of two vectors at the places that the bytes give.
template <class T>
HWY_INLINE hn::Vec<Tag<T>> look_up(hn::Vec<Tag<T>> low, hn::Vec<Tag<T>> high, __m128i places) {
  if constexpr (sizeof(T) == 4) {
    return {_mm512_permutex2var_epi32(low.raw, _mm512_cvtepu8_epi32(places), high.raw)};
  } else {
    return {_mm512_permutex2var_epi64(low.raw, _mm512_cvtepu8_epi64(places), high.raw)};
  }
}

// Stores the picked items of the `Vectors` vectors at `row`, and returns their bytes. Unless it is
// `Exact`, which is slower on Intel's processors, up to a line of rubbish follows them.
template <class T, std::size_t Vectors, bool Exact = false>
HWY_INLINE std::size_t store_picked(hn::Vec<Tag<T>> low, hn::Vec<Tag<T>> high,
                                    const std::uint64_t* mask, std::size_t row, std::byte* to) {
  constexpr std::size_t kLanes = kLineBytes / sizeof(T);
  using Bits = hwy::UnsignedFromSize<Vectors * kLanes / 8>;
  const Bits* const bits = reinterpret_cast<const Bits*>(mask) + row / (Vectors * kLanes);
  // The bits are read twice, since moving them between registers needs the port that compresses.
  const std::size_t count = hwy::PopCount(*static_cast<const volatile Bits*>(bits));
  if constexpr (Vectors == 1) {
    store_first<T, Exact>(pack<T>(low, *bits), count, to);
  } else {
    const __m256i all = hn::Iota(hn::Full256<std::uint8_t>(), 0).raw;
    const __m256i places = _mm256_mask_compress_epi8(all, *bits, all);
    const __m128i first = _mm256_castsi256_si128(places);
    store_first<T, Exact>(look_up<T>(low, high, first), count, to);
    if (count > kLanes) [[unlikely]] {
      const __m128i rest =
          sizeof(T) == 4 ? _mm256_extracti128_si256(places, 1) : _mm_unpackhi_epi64(first, first);
      store_first<T, Exact>(look_up<T>(low, high, rest), count - kLanes, to + kLineBytes);
    }
  }
  return count * sizeof(T);
}

// Reads the items once for all the shares.
template <class T, std::size_t Vectors, std::size_t Ways>
void spread_lanes(const Items& items, std::size_t rows, std::span<const Share> shares,
                  std::span<const std::byte> ahead, std::byte* const first) {
  const Tag<T> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  const auto* const from = reinterpret_cast<const T*>(items.data);
  const std::uint64_t* masks[Ways];
  std::byte* to[Ways];
  for (std::size_t way = 0; way < Ways; ++way) {
    masks[way] = shares[way].mask;
    to[way] = way == 0 ? first : to[way - 1] + shares[way - 1].rows * sizeof(T);
  }
  const std::size_t words = rows / kWordRows;
  const std::size_t stride = ahead.size() / std::max<std::size_t>(words, 1);
  for (std::size_t word = 0; word < words; ++word) {
    prefetch(ahead.data(), word * stride, stride);
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kWordRows; lane += Vectors * kLanes) {
      const T* const vectors = from + word * kWordRows + lane;
      const auto low = hn::LoadU(d, vectors);
      const auto high = hn::LoadU(d, vectors + (Vectors - 1) * kLanes);
#pragma GCC unroll 4
      for (std::size_t way = 0; way < Ways; ++way) {
        to[way] += store_picked<T, Vectors>(low, high, masks[way] + word, lane, to[way]);
      }
    }
  }
  // Each share's first line is written again, over the rubbish of those before it.
  std::byte* start = first;
  for (std::size_t way = 1; way < Ways; ++way) {
    start += shares[way - 1].rows * sizeof(T);
    const std::size_t spoilt = std::min(shares[way].rows * sizeof(T), kLineBytes);
    for (std::size_t row = 0, bytes = 0; bytes < spoilt && row < words * kWordRows; row += kLanes) {
      const auto vector = hn::LoadU(d, from + row);
      bytes += store_picked<T, 1, true>(vector, vector, shares[way].mask, row, start + bytes);
    }
  }
  if (rows % kWordRows == 0) return;
#pragma GCC unroll 4
  for (std::size_t way = 0; way < Ways; ++way) {
    pick_items<sizeof(T), true>({items, {masks[way], 0}, 0}, words * kWordRows, rows, to[way]);
  }
}

template <class T>
Spread spread_for(std::size_t rows, std::span<const Share> shares) {
  // Mending the first line of a thin share would take most of another sweep.
  const auto [least, most] = std::ranges::minmax(shares, {}, &Share::rows);
  if (least.rows * 16 < rows) return nullptr;
  if constexpr (sizeof(T) >= 4 && HWY_TARGET <= HWY_AVX3_DL) {
    // Stores that straddle lines are the limit. Two vectors need only one for a share that seldom
    // has over half of their rows.
    if (most.rows * 8 < rows * 3) {
      return shares.size() == 3 ? spread_lanes<T, 2, 3> : spread_lanes<T, 2, 4>;
    }
  }
  if constexpr (kShuffled<T>) {
    return nullptr;
  } else {
    constexpr Spread kByWays[] = {spread_lanes<T, 1, 2>, spread_lanes<T, 1, 3>,
                                  spread_lanes<T, 1, 4>};
    return kByWays[shares.size() - 2];
  }
}
#else
template <class T>
Spread spread_for(std::size_t, std::span<const Share>) {
  return nullptr;
}
#endif

void spread(const Items& items, std::size_t rows, std::span<const Share> shares,
            std::span<const std::byte> ahead, std::byte* to) {
  const Spread at_once = with_piece<8>(items.item_bytes, [&]<std::size_t Piece>() {
    return items.item_bytes == Piece ? spread_for<hwy::UnsignedFromSize<Piece>>(rows, shares)
                                     : nullptr;
  });
  if (at_once != nullptr) return at_once(items, rows, shares, ahead, to);
  const std::size_t stride = ahead.size() / shares.size();
  for (std::size_t way = 0; way < shares.size(); ++way) {
    prefetch(ahead.data(), way * stride, stride);
    const Compress compress = compress_for(items, shares[way].rows, rows, false);
    to += compress({items, {shares[way].mask, 0}, 0}, 0, rows, to);
  }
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
  with_piece<kMaxCompressedBytes>(item_bytes, [&]<std::size_t Piece>() -> Reverse {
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
          .spread = spread,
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
