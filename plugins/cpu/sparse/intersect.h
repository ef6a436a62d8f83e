// The methods that find the indices which two rows share, whatever the rows' values are.
//
// Each takes rows that are not empty, and a sink, offers it the matches in rising order, and
// returns it. An offer that is no match is written too, and then overwritten, so it needs no
// branch.
#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <utility>

#include "plugins/cpu/sparse/rows.h"

namespace riffle::cpu {

// The sink for a semiring that reads no values.
struct Count {
  static constexpr bool kKeeps = false;
  Position count;

  void offer(Position, Position, bool match) { count += match ? 1 : 0; }
};

// It needs room for as many matches as the shorter row has entries, and kSlack more.
struct Matches {
  static constexpr bool kKeeps = true;
  static constexpr Position kSlack = 4;
  Position count;
  Position* a;
  Position* b;

  void offer(Position a_at, Position b_at, bool match) {
    a[count] = a_at;
    b[count] = b_at;
    count += match ? 1 : 0;
  }
};

// Calls body(shorter, longer, offer), where `offer` takes their positions in that order.
template <class A, class B, class Sink, class Body>
[[gnu::always_inline]] inline Sink by_length(A a, B b, Sink sink, const Body& body) {
  if (a.size() <= b.size()) {
    body(a, b, [&](Position i, Position j, bool match) { sink.offer(i, j, match); });
  } else {
    body(b, a, [&](Position j, Position i, bool match) { sink.offer(i, j, match); });
  }
  return sink;
}

// Where a row is dense, each of the other's entries is a match.
struct Lookup {
  bool as_runs;  // Whether two dense rows need only their first positions.

  template <class A, class B, class Sink>
  Sink operator()(A a, B b, Sink sink) const {
    constexpr bool kDenseA = std::is_same_v<A, DenseRow>;
    constexpr bool kDenseB = std::is_same_v<B, DenseRow>;
    if (!Sink::kKeeps || (kDenseA && kDenseB && as_runs)) {
      sink.offer(a.first, b.first, false);
      sink.count += std::min(a.size(), b.size());
    } else if constexpr (kDenseB) {
      for (Position i = a.first; i < a.last; ++i) sink.offer(i, b.start + a.index(i), true);
    } else {
      for (Position j = b.first; j < b.last; ++j) sink.offer(a.start + b.index(j), j, true);
    }
    return sink;
  }
};

// Its branches cost no more than a chain of selects would, and on a mesh they are predicted.
struct Merge {
  template <class A, class B, class Sink>
  Sink operator()(A a, B b, Sink sink) const {
    while (a.first < a.last && b.first < b.last) {
      const std::int64_t x = a.index(a.first);
      const std::int64_t y = b.index(b.first);
      if (x < y) {
        ++a.first;
      } else if (y < x) {
        ++b.first;
      } else {
        sink.offer(a.first++, b.first++, true);
      }
    }
    return sink;
  }
};

// Several binary searches go in step, so that their loads overlap.
struct Search {
  static constexpr int kTogether = 4;

  template <class A, class B, class Sink>
  Sink operator()(A a, B b, Sink sink) const {
    return by_length(a, b, sink, [](auto shorter, auto longer, const auto& offer) {
      for (Position i = shorter.first; i < shorter.last; i += kTogether) {
        std::int64_t wanted[kTogether];
        Position found[kTogether];  // The last whose index is not above it, or else the first.
        for (int k = 0; k < kTogether; ++k) {
          wanted[k] = shorter.index(std::min(i + k, shorter.last - 1));
          found[k] = longer.first;
        }
        for (Position left = longer.size(); left > 1; left -= left >> 1) {
          for (int k = 0; k < kTogether; ++k) {
            const Position middle = found[k] + (left >> 1);
            found[k] = longer.index(middle) <= wanted[k] ? middle : found[k];
          }
        }
        for (int k = 0; k < kTogether; ++k) {
          offer(i + k, found[k], (i + k < shorter.last) & (longer.index(found[k]) == wanted[k]));
        }
      }
    });
  }
};

// Cuts the merge at the middle of its path, and runs both halves at once: each step of a merge
// waits for the one before, so one alone leaves the processor idle.
struct MergePath {
  template <class A, class B, class Sink>
  [[gnu::always_inline]] static void step(A& a, B& b, Sink& sink) {
    const std::int64_t x = a.index(a.first);
    const std::int64_t y = b.index(b.first);
    sink.offer(a.first, b.first, x == y);
    a.first += x <= y;
    b.first += y <= x;
  }

  template <class A, class B, class Sink>
  Sink operator()(A a, B b, Sink sink) const {
    A later_a = a;
    B later_b = b;
    const Position diagonal = (a.size() + b.size()) / 2;
    Position low = std::max<Position>(0, diagonal - b.size());
    for (Position high = std::min(diagonal, a.size()); low < high;) {
      const Position middle = (low + high) / 2;
      if (a.index(a.first + middle) <= b.index(b.first + diagonal - 1 - middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    a.last = a.first + low;
    b.last = b.first + diagonal - low;
    // The path may pass between the two of a match.
    if (low > 0 && b.last < later_b.last && a.index(a.last - 1) == b.index(b.last)) ++b.last;
    later_a.first = a.last;
    later_b.first = b.last;

    Sink later = sink;
    const Position gap = later.count += std::min(a.size(), b.size()) + 1;
    while (std::min({a.size(), b.size(), later_a.size(), later_b.size()}) > 0) {
      step(a, b, sink);
      step(later_a, later_b, later);
    }
    sink = Merge{}(a, b, sink);
    later = Merge{}(later_a, later_b, later);
    if constexpr (Sink::kKeeps) {
      for (Position k = gap; k < later.count; ++k) sink.offer(later.a[k], later.b[k], true);
    } else {
      sink.count += later.count - gap;
    }
    return sink;
  }
};

// Compares a block of each row, every index with every other, in vector registers.
struct Wave {
  static constexpr int kLanes = 8;

  template <class I, class J, class Sink>
  Sink operator()(SparseRow<I> a, SparseRow<J> b, Sink sink) const {
    using Lane = std::common_type_t<I, J>;
    while (a.size() >= kLanes && b.size() >= kLanes) {
      const I* const x = a.indices + a.first;
      const J* const y = b.indices + b.first;
      Lane found[kLanes] = {};  // For each of A's, one more than the lane of its match.
#pragma GCC unroll 8
      for (int other = 0; other < kLanes; ++other) {
#pragma omp simd
        for (int lane = 0; lane < kLanes; ++lane) {
          found[lane] |= -Lane{x[lane] == y[other]} & (Sink::kKeeps ? other + 1 : 1);
        }
      }
      Lane any = 0;
#pragma omp simd reduction(+ : any)
      for (const Lane lane : found) any += lane;
      if constexpr (!Sink::kKeeps) {
        sink.count += any;
      } else if (any != 0) {
        for (int lane = 0; lane < kLanes; ++lane) {
          sink.offer(a.first + lane, b.first + found[lane] - 1, found[lane] != 0);
        }
      }
      a.first += kLanes * Position{x[kLanes - 1] <= y[kLanes - 1]};
      b.first += kLanes * Position{y[kLanes - 1] <= x[kLanes - 1]};
    }
    if (a.size() == 0 || b.size() == 0) return sink;
    return std::max(a.size(), b.size()) > 4 * Position{kLanes} ? Search{}(a, b, sink)
                                                               : Merge{}(a, b, sink);
  }
};

// A thread's memory for held rows. A row stays from one job to the next, or a long one with many
// mask entries would be written again for every few of them.
struct Table {
  std::span<std::byte> bytes;
  Position first = 0;  // Of the row that it holds; equal before it has held any.
  Position last = 0;
};

// Holds one of A's rows in a table with a slot for each column. It reads B's row alone.
template <class A, class Sink>
class HeldInMap {
 public:
  using Slot = std::conditional_t<Sink::kKeeps, std::uint32_t, std::uint8_t>;

  HeldInMap(Table& table, std::size_t columns)
      : table_(table), slots_(reinterpret_cast<Slot*>(table.bytes.data())) {
    if (table.first == table.last) std::fill_n(slots_, columns, 0);
  }

  void hold(const A row) {
    const A old{row.indices, std::exchange(table_.first, row.first),
                std::exchange(table_.last, row.last)};
    before_ = row.first - 1;
    if (old.last == row.last) return;
    Slot* const slots = slots_;
    for (Position i = old.first; i < old.last; ++i) slots[old.index(i)] = 0;
    for (Position i = row.first; i < row.last; ++i) {
      slots[row.index(i)] = static_cast<Slot>(Sink::kKeeps ? i - row.first + 1 : 1);
    }
  }

  template <class B>
  Sink operator()(A, B b, Sink sink) const {
    const Slot* const slots = slots_;
    const Position before = before_;
    // Scalar loads beat vector gathers here.
#pragma GCC unroll 4
    for (Position j = b.first; j < b.last; ++j) {
      const Slot slot = slots[b.index(j)];
      if constexpr (Sink::kKeeps) {
        sink.offer(before + slot, j, slot != 0);
      } else {
        sink.count += slot;
      }
    }
    return sink;
  }

 private:
  Table& table_;
  Slot* slots_;
  Position before_ = 0;  // The position before the row.
};

// The same in a hash table, for more columns than the table has slots.
template <class A>
class HeldInHash {
 public:
  explicit HeldInHash(Table& table)
      : table_(table),
        slots_(reinterpret_cast<std::uint32_t*>(table.bytes.data()),
               table.bytes.size() / sizeof slots_[0]) {}

  void hold(const A row) {
    row_ = row;
    const auto entries = static_cast<std::size_t>(row.size());
    size_ = std::min(std::bit_ceil(8 * entries), slots_.size());
    if (size_ < 2 * entries) size_ = 0;
    table_.first = row.first;
    if (std::exchange(table_.last, row.last) == row.last) return;
    std::fill_n(slots_.begin(), size_, 0);
    for (Position i = row.first; i < row.last && size_ != 0; ++i) {
      slots_[place(row.index(i))] = static_cast<std::uint32_t>(i - row.first + 1);
    }
  }

  template <class B, class Sink>
  Sink operator()(A a, B b, Sink sink) const {
    if (size_ == 0) return Search{}(a, b, sink);
    for (Position j = b.first; j < b.last; ++j) {
      const std::uint32_t slot = slots_[place(b.index(j))];
      sink.offer(row_.first + slot - 1, j, slot != 0);
    }
    return sink;
  }

 private:
  // The slot that has this index, or else the empty one that would take it.
  std::size_t place(std::int64_t index) const {
    std::size_t at =
        static_cast<std::uint64_t>(index) * 0x9e3779b97f4a7c15U >> (std::countl_zero(size_) + 1);
    while (slots_[at] != 0 && row_.index(row_.first + slots_[at] - 1) != index) {
      at = (at + 1) & (size_ - 1);
    }
    return at;
  }

  Table& table_;
  std::span<std::uint32_t> slots_;
  std::size_t size_ = 0;  // The slots in use; 0 for a row that does not fit.
  A row_{};
};

}  // namespace riffle::cpu
