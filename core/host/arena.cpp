#include "core/host/arena.h"

#include "core/host/host_call.h"

namespace riffle::detail {

Arena::Arena(Device device, MemoryPool& pool, std::int64_t bytes)
    : device_(std::move(device)),
      pool_(pool),
      block_(pool.take(kNoUser, bytes)),
      bytes_(unchecked_view(device_, block_.data, Scalar::uint8, bytes)) {}

Arena::~Arena() {
  pool_.give_back(kNoUser, block_);
  pool_.shed();
}

Buffer Arena::take(Type type, std::int64_t count) {
  const std::int64_t start = (used_ + kAlignment - 1) / kAlignment * kAlignment;
  used_ = start + count * static_cast<std::int64_t>(type.bytes());
  return bytes_.slice(start, used_ - start).as(type);
}

}  // namespace riffle::detail
