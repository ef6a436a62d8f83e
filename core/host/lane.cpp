#include "core/host/lane.h"

#include <algorithm>
#include <cstring>

#include "core/access.h"
#include "core/device_state.h"

namespace riffle::detail {
namespace {

// Large enough to hide a transfer's start, and small enough to stay in the host's cache.
constexpr std::int64_t kPageBytes = std::int64_t{1} << 20;

Buffer piece_at(const Buffer& bytes, std::int64_t offset) {
  return bytes.slice(offset, std::min(kPageBytes, bytes.size() - offset));
}

}  // namespace

Lane::Lane(const Device& device)
    : pinned_(device, Access::state(device)->pinned_pool(), 2 * kPageBytes),
      stream_(device.stream()) {
  for (Page& page : pages_) page.bytes = pinned_.take(Scalar::uint8, kPageBytes);
}

Lane::Page& Lane::page_at(std::int64_t offset) { return pages_[offset / kPageBytes % 2]; }

void Lane::upload(const void* from, const Buffer& to) {
  const Buffer bytes = to.as(Scalar::uint8);
  for (std::int64_t offset = 0; offset < bytes.size(); offset += kPageBytes) {
    const Buffer piece = piece_at(bytes, offset);
    Page& page = page_at(offset);
    if (page.crossed) page.crossed->synchronize();
    std::memcpy(page.bytes.data(), static_cast<const std::byte*>(from) + offset, piece.bytes());
    stream_.copy(page.bytes.slice(0, piece.size()), piece);
    page.crossed = stream_.record();
  }
}

void Lane::download(const Buffer& from, const Sink& sink) {
  const Buffer bytes = from.as(Scalar::uint8);
  const auto request = [&](std::int64_t offset) {
    if (offset >= bytes.size()) return;
    const Buffer piece = piece_at(bytes, offset);
    stream_.copy(piece, page_at(offset).bytes.slice(0, piece.size()));
    page_at(offset).crossed = stream_.record();
  };
  request(0);
  for (std::int64_t offset = 0; offset < bytes.size(); offset += kPageBytes) {
    request(offset + kPageBytes);
    const Page& page = page_at(offset);
    if (page.crossed) page.crossed->synchronize();
    sink({static_cast<const std::byte*>(page.bytes.data()), piece_at(bytes, offset).bytes()});
  }
}

void Lane::download(const Buffer& from, void* to) {
  auto* next = static_cast<std::byte*>(to);
  download(from, [&](auto piece) { next = std::ranges::copy(piece, next).out; });
}

}  // namespace riffle::detail
