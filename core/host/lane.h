// One thread's way across the bus.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "core/host/arena.h"
#include "riffle/stream.h"

namespace riffle::detail {

// A stream and two pages of pinned memory: the host copies through one while the other crosses.
class Lane {
 public:
  using Sink = std::function<void(std::span<const std::byte>)>;

  explicit Lane(const Device& device);

  const Stream& stream() const { return stream_; }

  // The last transfers may still be queued on return, but `from` has been read.
  void upload(const void* from, const Buffer& to);
  // Hands the bytes to `sink` in order, in pieces that may end within an item.
  void download(const Buffer& from, const Sink& sink);
  void download(const Buffer& from, void* to);

 private:
  struct Page {
    Buffer bytes;
    std::optional<Event> crossed;  // The end of its latest transfer.
  };

  Page& page_at(std::int64_t offset);

  Arena pinned_;
  Stream stream_;  // After the memory, because it waits for its work when it goes.
  std::array<Page, 2> pages_;
};

}  // namespace riffle::detail
