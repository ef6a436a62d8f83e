#include "plugins/cpu/indexed.h"

#include <algorithm>
#include <cstring>

#include "plugins/cpu/item_copy.h"
#include "plugins/cpu/writer.h"

namespace riffle::cpu {
namespace {

// Enough misses in flight to cover the latency of main memory.
constexpr std::size_t kRowsAhead = 32;
constexpr std::size_t kLeastStreamedBytes = 8 * kLineBytes;

// An ItemSize for what is too long for one.
struct LongSize {
  std::size_t given;
  StreamLines stream_lines;

  std::size_t bytes() const { return given; }
  void copy(std::byte* to, const std::byte* from) const {
    if (stream_lines != nullptr && given >= kLeastStreamedBytes) {
      stream_bytes(stream_lines, to, from, given);
    } else {
      std::memcpy(to, from, given);
    }
  }
};

template <class Body>
auto with_size(const IndexedCopy& copy, const Body& body) {
  if (copy.item_bytes >= 2 * kLineBytes) return body(LongSize{copy.item_bytes, copy.stream_lines});
  return with_item_size<kLineBytes>(copy.item_bytes, body);
}

// Calls move(i, rows[i]), after asking for the item of `table` that a later call will need.
template <class Size, class Move>
std::size_t for_each_row(std::span<const std::uint64_t> rows, std::uint64_t limit,
                         const std::byte* table, const Size size, const Move move) {
  std::size_t first_bad = rows.size();
  const auto visit = [&](std::size_t i) {
    if (const std::uint64_t row = rows[i]; row < limit) [[likely]] {
      move(i, row);
    } else {
      first_bad = std::min(first_bad, i);
    }
  };
  std::size_t i = 0;
  if (size.bytes() < kLeastStreamedBytes && rows.size() > kRowsAhead) {
    const std::size_t prefetching = rows.size() - kRowsAhead;
#pragma GCC unroll 4
    for (; i < prefetching; ++i) {
      prefetch(table, rows[i + kRowsAhead] * size.bytes(), size.bytes());
      visit(i);
    }
  }
  for (; i < rows.size(); ++i) visit(i);
  return first_bad;
}

}  // namespace

std::size_t IndexedCopy::gather(std::span<const std::uint64_t> rows, std::uint64_t limit) const {
  return with_size(*this, [&](const auto size) {
    return for_each_row(rows, limit, from, size, [size, *this](std::size_t i, std::size_t row) {
      size.copy(to + i * size.bytes(), from + row * size.bytes());
    });
  });
}

std::size_t IndexedCopy::scatter(std::span<const std::uint64_t> rows, std::uint64_t limit) const {
  return with_size(*this, [&](const auto size) {
    return for_each_row(rows, limit, to, size, [size, *this](std::size_t i, std::size_t row) {
      size.copy(to + row * size.bytes(), from + i * size.bytes());
    });
  });
}

void IndexedCopy::deal(std::span<const std::uint32_t> ids, std::uint64_t* places,
                       std::uint64_t limit, std::size_t prefetch_bytes) const {
  with_size(*this, [&](const auto size) {
    const auto take = [places](std::size_t id) { return places[id]++; };
    const auto put = [size, limit, *this](std::uint64_t row, const std::byte* item) {
      if (row >= limit) [[unlikely]]
        return;
      prefetch_output(to + row * size.bytes(), 0, 1);
      size.copy(to + row * size.bytes(), item);
    };
    for_each_item(ids, from, size, prefetch_bytes, take, put);
  });
}

void IndexedCopy::append(std::size_t row, std::size_t rows) const {
  LongSize{rows * item_bytes, stream_lines}.copy(to + row * item_bytes, from);
}

}  // namespace riffle::cpu
