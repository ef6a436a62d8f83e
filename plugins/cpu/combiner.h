// Writes one column into many buckets at once. Each bucket's items collect in a slot that stays in
// the cache, and leave as whole streamed lines, so the output is never read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "plugins/cpu/compress.h"

namespace riffle::cpu {

// A view: all its state is in the memory that it is given.
class Combiner {
 public:
  static constexpr std::size_t kMaxItemBytes = kLineBytes - 1;

  struct Shape {
    std::size_t buckets;
    std::size_t slot_bytes;  // Whole lines.
    std::size_t item_bytes;

    // Whole lines too.
    std::size_t memory_bytes() const;
  };

  // What would pass the end of the column is dropped.
  Combiner(const Shape& shape, std::byte* memory, std::span<std::byte> column,
           StreamLines stream_lines);

  // Takes the row of the column where each bucket's next item goes.
  void open(const std::uint64_t* places);
  void append(std::size_t bucket, const std::byte* items, std::size_t rows);
  void deal(std::span<const std::uint32_t> ids, const std::byte* items, std::size_t prefetch_bytes);
  // Writes what the slots still hold. Then call finish_streaming.
  void close();

 private:
  std::byte* slot(std::size_t bucket) const { return slots_ + bucket * stride_; }
  bool fits(const std::byte* target, std::size_t bytes) const {
    return target - column_.data() + bytes <= column_.size();
  }
  // For a line or more of items, where the slot holds less and its target starts a line.
  void append_lines(std::size_t bucket, const std::byte* items, std::size_t bytes);
  void drain(std::size_t bucket, std::size_t end);
  void drain_full(std::size_t bucket);

  Shape shape_;
  std::span<std::byte> column_;
  StreamLines stream_lines_;
  std::size_t stride_;
  // A slot mirrors the output from the start of the line that its target lies in, up to its end.
  std::byte** targets_;
  std::uint32_t* ends_;
  std::byte* slots_;
};

}  // namespace riffle::cpu
