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

Guarded Arena::allocate(Type type, std::int64_t rows) {
  // Over skews 1 to 16, each buffer starts at every offset, and neighbours at varied distances.
  const std::int64_t skew = skew_ + std::ssize(all_) * (1 + skew_ / 3);
  return all_.emplace_back(stream_, type, rows, skew_ == 0 ? 0 : skew % 16);
}

std::vector<Guarded> Arena::allocate_like(const Table& table, std::int64_t rows) {
  std::vector<Guarded> columns;
  for (const Column& column : table) columns.push_back(allocate(column.type, rows));
  return columns;
}

Buffer Arena::scratch(std::size_t bytes) {
  return allocate(Scalar::uint8, static_cast<std::int64_t>(bytes)).buffer();
}

std::vector<Buffer> Arena::place(const Table& table) {
  std::vector<Buffer> placed;
  for (const Column& column : table) {
    placed.push_back(allocate(column.type, column.rows()).buffer());
    stream_.upload(column.bytes.data(), placed.back());
  }
  return placed;
}

testing::AssertionResult Arena::intact() const {
  for (const Guarded& guard : all_) {
    auto result = guard.written_within(stream_, guard.buffer().size());
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

}  // namespace riffle::test
