// A mask holds one bit for each row, lowest first, in words of 64.
#pragma once

#include <cstddef>
#include <cstdint>

namespace riffle::cpu {

inline constexpr std::size_t kWordRows = 64;
inline constexpr std::size_t kLineBytes = 64;
inline constexpr std::uint64_t kAllRows = ~std::uint64_t{0};

constexpr std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

// The bits of a word's first `rows` rows.
constexpr std::uint64_t first_rows(std::size_t rows) {
  return rows < kWordRows ? (std::uint64_t{1} << rows) - 1 : kAllRows;
}

// A range over the set bits of a mask, for a range-based for loop.
struct PickedRows {
  const std::uint64_t* mask;
  std::size_t rows;
  std::uint64_t flip;
  std::size_t next;  // The first row of the word after `word`.
  std::uint64_t word = 0;

  PickedRows begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  [[gnu::always_inline]] bool operator!=(std::nullptr_t) {
    for (; word == 0; next += kWordRows) {
      if (next >= rows) return false;
      word = (mask[next / kWordRows] ^ flip) & first_rows(rows - next);
    }
    return true;
  }
  [[gnu::always_inline]] std::size_t operator*() const {
    return next - kWordRows + __builtin_ctzll(word);
  }
  [[gnu::always_inline]] void operator++() { word &= word - 1; }
};

// Some of the rows under a mask: the selected ones, or with a `flip` of kAllRows the rest.
struct Picks {
  const std::uint64_t* mask;
  std::size_t rows;
  std::uint64_t flip;

  // `first` is a multiple of kWordRows.
  Picks slice(std::size_t first, std::size_t count) const {
    return {mask + first / kWordRows, count, flip};
  }

  // The picked rows, rising, from row `first` on, which is a multiple of kWordRows.
  PickedRows after(std::size_t first) const { return {mask, rows, flip, first}; }

  bool has(std::size_t row) const {
    return ((mask[row / kWordRows] ^ flip) >> row % kWordRows & 1) != 0;
  }
};

}  // namespace riffle::cpu
