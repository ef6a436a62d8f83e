#include "plugins/cpu/compress.h"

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
