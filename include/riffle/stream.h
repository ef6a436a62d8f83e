#pragma once

#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "riffle/buffer.h"
#include "riffle/device.h"

namespace riffle {

namespace detail {
class EventState;
class StreamState;
}  // namespace detail

/// A point in a stream's work.
class RIFFLE_API Event {
 public:
  void synchronize() const;
  /// Waits for both events, which must be of one device, and returns the time between them.
  double seconds_since(const Event& start) const;

 private:
  friend struct detail::Access;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::EventState> state_;
};

/// A shared handle to a queue of work that runs in order, with its own pool of memory. Threads may
/// share one. The CPU's streams finish each call before it returns.
class RIFFLE_API Stream {
 public:
  Device device() const;
  /// The vendor's handle, for the caller's own kernels.
  void* native() const;

  /// Uninitialised items, ready for work on this stream. Another stream must wait for an event
  /// recorded after this call before it uses them.
  Buffer allocate(Type type, std::int64_t count) const;
  template <class T>
  Buffer allocate(std::int64_t count) const {
    return allocate(Type::of<T>(), count);
  }

  /// Copies `to.bytes()` bytes from the host, and waits.
  void upload(const void* from, const Buffer& to) const;
  template <std::ranges::contiguous_range Range>
  Buffer upload(const Range& items) const {
    Buffer buffer = allocate<std::ranges::range_value_t<Range>>(std::ranges::ssize(items));
    upload(std::ranges::data(items), buffer);
    return buffer;
  }

  /// Copies `from.bytes()` bytes to the host, and waits as `synchronize` does.
  void download(const Buffer& from, void* to) const;
  /// The same, for a T that matches the buffer's type; a record matches any T of its size.
  template <class T>
  std::vector<T> download(const Buffer& from) const {
    static_assert(!std::is_same_v<T, bool>, "std::vector<bool> packs bits: download as uint8_t");
    expect_items(from, Type::of<T>(), from.size());
    std::vector<T> items(static_cast<std::size_t>(from.size()));
    download(from, items.data());
    return items;
  }
  /// Downloads a buffer of one item, such as a count.
  template <class T = std::int64_t>
  T read(const Buffer& from) const {
    expect_items(from, Type::of<T>(), 1);
    T item;
    download(from, &item);
    return item;
  }

  /// Copies between buffers of the same type and size that do not overlap.
  void copy(const Buffer& from, const Buffer& to) const;
  void fill(const Buffer& to, std::uint8_t byte) const;

  Event record() const;
  /// Makes later work on this stream wait for the event.
  void wait(const Event& event) const;
  /// Waits for the queued work. Throws the first fault that only the data could reveal, such as an
  /// output too short for the rows selected; the stream stays usable.
  void synchronize() const;

 private:
  friend struct detail::Access;
  explicit Stream(std::shared_ptr<detail::StreamState> state) : state_(std::move(state)) {}
  static void expect_items(const Buffer& buffer, Type type, std::int64_t count);

  std::shared_ptr<detail::StreamState> state_;
};

}  // namespace riffle
