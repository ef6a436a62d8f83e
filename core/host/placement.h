// Where the rows of each partitioned chunk belong in the whole result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "riffle/options.h"

namespace riffle::detail {

// Consecutive rows of the result.
struct Run {
  std::int64_t first;
  std::int64_t rows;
};

// It keeps a count for each part, and nothing for each chunk.
class Placement {
 public:
  // `offsets` are the whole result's, and must outlive this.
  Placement(std::span<const std::int64_t> offsets, Order order)
      : offsets_(offsets), order_(order), placed_(offsets.size() - 1) {}

  // The runs that the next chunk, which has these offsets, fills in turn.
  std::vector<Run> place(std::span<const std::int64_t> chunk_offsets);

 private:
  std::span<const std::int64_t> offsets_;
  Order order_;
  std::vector<std::int64_t> placed_;
};

// Spreads one column of a chunk over its runs, as the bytes arrive.
class RunWriter {
 public:
  RunWriter(std::span<const Run> runs, const Buffer& column)
      : next_(runs.begin()),
        column_(static_cast<std::byte*>(column.data())),
        item_bytes_(column.type().bytes()) {}

  void operator()(std::span<const std::byte> bytes);

 private:
  std::span<const Run>::iterator next_;
  std::byte* column_;
  std::size_t item_bytes_;
  std::span<std::byte> unfilled_;  // Of the current run.
};

}  // namespace riffle::detail
