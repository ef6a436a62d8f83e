#include "core/arguments.h"

#include <algorithm>

#include "core/access.h"
#include "core/fail.h"
#include "core/memory.h"

namespace riffle::detail {

std::string ArgumentName::text() const {
  return index < 0 ? role : fmt::format("{} {}", role, index);
}

void* Arguments::add(const Buffer& buffer, ArgumentName name, bool written) {
  if (!buffer) refuse("{} is a default-constructed Buffer", name.text());
  Memory& memory = Access::memory(buffer);
  const DeviceState& device = *stream_.device();
  if (!memory.device().same_as(device)) {
    refuse("{} is on the device {}, but the stream is on {}: copy it there first", name.text(),
           memory.device().info().id, device.info().id);
  }
  if (written && !memory.writable()) {
    refuse("{} is a view of const memory, so it is read-only", name.text());
  }
  memory.note_use(device, stream_.user());
  const auto begin = reinterpret_cast<std::uintptr_t>(buffer.data());
  if (buffer.size() != 0) ranges_.push_back({begin, begin + buffer.bytes(), name, written});
  return buffer.data();
}

void Arguments::check_overlap() {
  std::ranges::sort(ranges_, {}, &Range::begin);
  // Of the ranges so far, the one that reaches furthest, and the same among those written.
  const Range* furthest = nullptr;
  const Range* furthest_written = nullptr;
  for (const Range& range : ranges_) {
    const Range* rival = range.written ? furthest : furthest_written;
    if (rival != nullptr && rival->end > range.begin) {
      const auto& [written, other] =
          range.written ? std::pair(&range, rival) : std::pair(rival, &range);
      refuse("{} overlaps {}: give it memory of its own", written->name.text(), other->name.text());
    }
    if (furthest == nullptr || range.end > furthest->end) furthest = &range;
    if (range.written) furthest_written = &range;
  }
}

void expect_length(const Buffer& buffer, ArgumentName name, std::int64_t rows) {
  if (buffer.size() != rows) {
    refuse("{} has {} rows, but the first column has {}: all must have the same length",
           name.text(), buffer.size(), rows);
  }
}

void expect_room(const Buffer& buffer, ArgumentName name, std::int64_t rows) {
  if (buffer.size() < rows) {
    refuse("{} is too small: it holds {} rows and needs {}", name.text(), buffer.size(), rows);
  }
}

void expect_size(const Buffer& buffer, ArgumentName name, std::int64_t items) {
  if (buffer.size() != items) {
    refuse("{} has {} items, and needs {}", name.text(), buffer.size(), items);
  }
}

void expect_scratch(const Buffer& scratch, std::size_t bytes) {
  if (scratch.bytes() < bytes) {
    refuse("scratch is too small: it has {} bytes, and scratch_bytes gives {} for this call",
           scratch.bytes(), bytes);
  }
}

void expect_type(const Buffer& buffer, ArgumentName name, Type type) {
  if (buffer.type() != type) {
    refuse("{} has the type {}, but must have {}", name.text(), buffer.type().name(), type.name());
  }
}

}  // namespace riffle::detail
