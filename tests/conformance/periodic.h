// Huge inputs that repeat a short pattern, so that any stretch of a result is known.
#pragma once

#include <algorithm>

#include "tests/conformance/suite.h"

namespace riffle::test {

inline constexpr std::int64_t kPeriod = 100'003;
inline constexpr std::int64_t kWindow = 1 << 14;

// The rows whose byte satisfies `holds`, in input order.
class Part {
 public:
  Part(const Column& pattern, std::int64_t rows, const std::function<bool(std::uint8_t)>& holds) {
    for (std::int64_t row = 0; row < kPeriod; ++row) {
      if (!holds(pattern.bytes[row])) continue;
      in_pattern_.push_back(row);
      size_ += rows / kPeriod + (row < rows % kPeriod ? 1 : 0);
    }
  }

  std::int64_t size() const { return size_; }
  std::int64_t operator[](std::int64_t index) const {
    const std::int64_t each = std::ssize(in_pattern_);
    return index / each * kPeriod + in_pattern_[index % each];
  }

 private:
  Rows in_pattern_;
  std::int64_t size_ = 0;
};

inline Buffer repeat(const Stream& stream, const Column& pattern, std::int64_t rows) {
  Buffer buffer = stream.allocate(pattern.type, rows);
  stream.upload(pattern.bytes.data(), buffer.slice(0, kPeriod));
  for (std::int64_t done = kPeriod; done < rows; done *= 2) {
    const std::int64_t more = std::min(done, rows - done);
    stream.copy(buffer.slice(0, more), buffer.slice(done, more));
  }
  return buffer;
}

// Checks windows at both ends, across 2^31 and 2^32, and at random.
inline void expect_windows(Context& context, const Buffer& buffer,
                           const std::function<bool(std::int64_t, long double)>& is_right) {
  Rows centres{0, std::int64_t{1} << 31, std::int64_t{1} << 32, buffer.size()};
  for (int more = 0; more < 12; ++more) centres.push_back(draw(context.random, 0, buffer.size()));
  const std::int64_t length = std::min(kWindow, buffer.size());
  for (const std::int64_t centre : centres) {
    const auto first = std::clamp<std::int64_t>(centre - length / 2, 0, buffer.size() - length);
    const Column window = download(context.stream, buffer.slice(first, length));
    for (std::int64_t row = 0; row < length; ++row) {
      ASSERT_TRUE(is_right(first + row, window.number(row))) << "at row " << first + row;
    }
  }
}

}  // namespace riffle::test
