// A matrix's offsets and indices, where the host can read or write them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/fail.h"
#include "riffle/stream.h"

namespace riffle::detail {

inline void expect_index_type(Type type, const char* role) {
  if (type != Scalar::int32 && type != Scalar::int64) {
    refuse("{} have the type {}, but must have int32 or int64", role, type.name());
  }
}

// Returns body.operator()<Index>().
template <class Body>
auto with_index_type(Type type, const Body& body) {
  return type == Scalar::int32 ? body.template operator()<std::int32_t>()
                               : body.template operator()<std::int64_t>();
}

// A buffer's items once the stream's work has ended: its own memory if that is the host's, and
// otherwise a copy.
template <class Index>
class HostIndices : public std::span<const Index> {
 public:
  HostIndices(const Stream& stream, const Buffer& buffer) {
    const auto* items = static_cast<const Index*>(buffer.data());
    if (stream.device().info().host_memory) {
      stream.synchronize();
    } else {
      copy_ = stream.download<Index>(buffer);
      items = copy_.data();
    }
    std::span<const Index>::operator=({items, static_cast<std::size_t>(buffer.size())});
  }
  HostIndices(const HostIndices&) = delete;
  HostIndices& operator=(const HostIndices&) = delete;

 private:
  std::vector<Index> copy_;
};

// Indices that the host appends for a device: in place, if that device's memory is the host's.
template <class Index>
class IndexWriter {
 public:
  IndexWriter(const Stream& stream, std::int64_t capacity)
      : stream_(stream), buffer_(stream.allocate<Index>(capacity)) {
    if (stream.device().info().host_memory) {
      stream.synchronize();
    } else {
      copy_ = std::make_unique_for_overwrite<Index[]>(capacity);
    }
    items_ = copy_ ? copy_.get() : static_cast<Index*>(buffer_.data());
  }

  void append(Index index) { items_[size_++] = index; }

  Buffer finish() const {
    Buffer written = buffer_.slice(0, size_);
    if (copy_) stream_.upload(items_, written);
    return written;
  }

 private:
  const Stream& stream_;
  Buffer buffer_;
  std::unique_ptr<Index[]> copy_;
  Index* items_;
  std::int64_t size_ = 0;
};

}  // namespace riffle::detail
