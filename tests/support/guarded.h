// Device memory that shows stray writes.
#pragma once

#include <gtest/gtest.h>

#include <utility>

#include "tests/support/table.h"

namespace riffle::test {

// A buffer inside a larger allocation. Every byte of both starts as kGuardByte.
class Guarded {
 public:
  static constexpr std::uint8_t kGuardByte = 0xa5;

  // The buffer starts `skew` of its scalars past a 256-byte boundary.
  Guarded(const Stream& stream, Type type, std::int64_t rows, std::int64_t skew = 0);

  const Buffer& buffer() const { return buffer_; }

  // Whether no byte has changed outside the buffer's first `rows`.
  testing::AssertionResult written_within(const Stream& stream, std::int64_t rows) const;

 private:
  std::int64_t start_;
  Buffer whole_;
  Buffer buffer_;
};

std::vector<Buffer> buffers_of(const std::vector<Guarded>& columns);

// The guarded buffers of one call.
class Arena {
 public:
  // With a `skew` of 0, every buffer is aligned. Each other value misaligns them, each differently.
  Arena(Stream stream, std::int64_t skew) : stream_(std::move(stream)), skew_(skew) {}

  Guarded allocate(Type type, std::int64_t rows);
  std::vector<Guarded> allocate_like(const Table& table, std::int64_t rows);
  Buffer scratch(std::size_t bytes);
  std::vector<Buffer> place(const Table& table);

  // Whether no byte has changed outside the buffers.
  testing::AssertionResult intact() const;

 private:
  Stream stream_;
  std::int64_t skew_;
  std::vector<Guarded> all_;
};

}  // namespace riffle::test
