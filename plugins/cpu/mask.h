// A mask holds one bit for each row, lowest first, in words of 64.
#pragma once

#include <cstddef>
#include <cstdint>

namespace riffle::cpu {

inline constexpr std::size_t kWordRows = 64;
inline constexpr std::size_t kLineBytes = 64;
inline constexpr std::uint64_t kAllRows = ~std::uint64_t{0};

constexpr std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }
constexpr std::size_t round_up(std::size_t count, std::size_t to) {
  return divide_up(count, to) * to;
}

// The bits of a word's first `rows` rows.
constexpr std::uint64_t first_rows(std::size_t rows) {
  return rows < kWordRows ? (std::uint64_t{1} << rows) - 1 : kAllRows;
}

// Some of the rows under a mask: the selected ones, or with a `flip` of kAllRows the rest.
struct Picks {
  const std::uint64_t* mask;
  std::uint64_t flip;

  std::uint64_t word_at(std::size_t row) const { return mask[row / kWordRows] ^ flip; }
  bool has(std::size_t row) const { return (word_at(row) >> row % kWordRows & 1) != 0; }
};

// The picked rows from `first`, a multiple of kWordRows, up to `last`, for a range-based for loop.
// It inlines into a kernel of any instruction set, which a function that took a lambda would not.
class PickedRows {
 public:
  PickedRows(Picks picks, std::size_t first, std::size_t last)
      : picks_(picks), next_(first), last_(last) {}

  PickedRows begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  [[gnu::always_inline]] bool operator!=(std::nullptr_t) {
    for (; word_ == 0; next_ += kWordRows) {
      if (next_ >= last_) return false;
      word_ = picks_.word_at(next_) & first_rows(last_ - next_);
    }
    return true;
  }
  [[gnu::always_inline]] std::size_t operator*() const {
    return next_ - kWordRows + __builtin_ctzll(word_);
  }
  [[gnu::always_inline]] void operator++() { word_ &= word_ - 1; }

 private:
  Picks picks_;
  std::size_t next_;  // The first row of the word after `word_`.
  std::size_t last_;
  std::uint64_t word_ = 0;
};

}  // namespace riffle::cpu
