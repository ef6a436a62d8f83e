#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "riffle/type.h"

namespace riffle {

namespace detail {
class Memory;
struct Access;
}  // namespace detail

/// A typed array on one device: memory from a Stream, or a view of the caller's.
///
/// Copies and slices share the memory, and keep the device and its plugin alive. A buffer from a
/// Stream may be dropped while work on it is still queued.
class RIFFLE_API Buffer {
 public:
  /// No buffer at all, which primitives refuse.
  Buffer() = default;

  explicit operator bool() const { return memory_ != nullptr; }
  /// An address on the buffer's device.
  void* data() const { return data_; }
  std::int64_t size() const { return size_; }
  Type type() const { return type_; }
  std::size_t bytes() const { return static_cast<std::size_t>(size_) * type_.bytes(); }

  /// The `count` items that start at `first`.
  Buffer slice(std::int64_t first, std::int64_t count) const;
  /// The same bytes as items of another type, which must divide them and suit their alignment.
  Buffer as(Type type) const;

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::Memory> memory_;
  void* data_ = nullptr;
  std::int64_t size_ = 0;
  Type type_;
};

/// The columns of a table, as an argument: one buffer, `{a, b, c}`, or a vector. It owns nothing.
class Columns : public std::span<const Buffer> {
 public:
  Columns() = default;
  Columns(const Buffer& column) : span(&column, 1) {}
  Columns(std::initializer_list<Buffer> columns) : span(columns.begin(), columns.size()) {}
  Columns(const std::vector<Buffer>& columns) : span(columns) {}
  Columns(std::span<const Buffer> columns) : span(columns) {}
};

}  // namespace riffle
