#include "tests/support/guarded.h"

#include <algorithm>

namespace riffle::test {
namespace {

constexpr std::int64_t kGuardBytes = 256;

}  // namespace

Guarded::Guarded(const Stream& stream, Type type, std::int64_t rows, std::int64_t skew)
    : start_(kGuardBytes + skew * static_cast<std::int64_t>(type.alignment())) {
  const std::int64_t bytes = rows * static_cast<std::int64_t>(type.bytes());
  whole_ = stream.allocate<std::uint8_t>(start_ + bytes + kGuardBytes);
  stream.fill(whole_, kGuardByte);
  buffer_ = whole_.slice(start_, bytes).as(type);
}

testing::AssertionResult Guarded::written_within(const Stream& stream, std::int64_t rows) const {
  const std::int64_t end = start_ + rows * static_cast<std::int64_t>(buffer_.type().bytes());
  for (const auto& [first, last] : {std::pair{std::int64_t{0}, start_}, {end, whole_.size()}}) {
    const auto bytes = stream.download<std::uint8_t>(whole_.slice(first, last - first));
    const auto stray =
        std::find_if(bytes.begin(), bytes.end(), [](auto byte) { return byte != kGuardByte; });
    if (stray != bytes.end()) {
      return testing::AssertionFailure()
             << "a stray write at byte " << first + (stray - bytes.begin()) - start_ << " of a "
             << buffer_.type().name() << " buffer of " << buffer_.bytes() << " bytes, of which "
             << end - start_ << " may be written";
    }
  }
  return testing::AssertionSuccess();
}

std::vector<Buffer> buffers_of(const std::vector<Guarded>& columns) {
  std::vector<Buffer> buffers(columns.size());
  std::transform(columns.begin(), columns.end(), buffers.begin(),
                 [](const Guarded& column) { return column.buffer(); });
  return buffers;
}

}  // namespace riffle::test
