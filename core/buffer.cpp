#include "riffle/buffer.h"

#include "core/fail.h"
#include "core/memory.h"

namespace riffle {

using detail::refuse;

std::size_t detail::checked_bytes(Type type, std::int64_t count) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 62;
  if (count < 0 || static_cast<std::size_t>(count) > kMostBytes / type.bytes()) {
    refuse("{} is no count of {} items: it must be from 0 to {}", count, type.name(),
           kMostBytes / type.bytes());
  }
  return static_cast<std::size_t>(count) * type.bytes();
}

void detail::check_alignment(const void* data, Type type) {
  if (reinterpret_cast<std::uintptr_t>(data) % type.alignment() != 0) {
    refuse("the address {} is not aligned to {} bytes, as {} needs", data, type.alignment(),
           type.name());
  }
}

Buffer Buffer::slice(std::int64_t first, std::int64_t count) const {
  if (first < 0 || count < 0 || first > size_ || count > size_ - first) {
    refuse("a slice of {} items from {} does not lie in a buffer of {}", count, first, size_);
  }
  Buffer part = *this;
  part.data_ = static_cast<char*>(data_) + static_cast<std::size_t>(first) * type_.bytes();
  part.size_ = count;
  return part;
}

Buffer Buffer::as(Type type) const {
  if (bytes() % type.bytes() != 0) {
    refuse("a buffer of {} bytes is not a whole number of {} items", bytes(), type.name());
  }
  detail::check_alignment(data_, type);
  Buffer other = *this;
  other.size_ = static_cast<std::int64_t>(bytes() / type.bytes());
  other.type_ = type;
  return other;
}

}  // namespace riffle
