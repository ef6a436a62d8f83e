#include "plugins/cpu/combiner.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "plugins/cpu/item_copy.h"
#include "plugins/cpu/writer.h"

namespace riffle::cpu {
namespace {

std::size_t past_line(const std::byte* memory) {
  return reinterpret_cast<std::uintptr_t>(memory) % kLineBytes;
}

std::size_t header_bytes(std::size_t buckets) {
  return round_up(buckets * (sizeof(std::byte*) + sizeof(std::uint32_t)), kLineBytes);
}

}  // namespace

// A slot has a spare line for an item that straddles its end.
std::size_t Combiner::Shape::memory_bytes() const {
  return header_bytes(buckets) + buckets * (slot_bytes + kLineBytes);
}

Combiner::Combiner(const Shape& shape, std::byte* memory, std::span<std::byte> column,
                   StreamLines stream_lines)
    : shape_(shape),
      column_(column),
      stream_lines_(stream_lines),
      stride_(shape.slot_bytes),
      targets_(reinterpret_cast<std::byte**>(memory)),
      ends_(reinterpret_cast<std::uint32_t*>(targets_ + shape.buckets)),
      slots_(memory + header_bytes(shape.buckets)) {
  if (!std::has_single_bit(shape.item_bytes) ||
      (past_line(column.data()) & (shape.item_bytes - 1)) != 0) {
    stride_ += kLineBytes;
  }
}

void Combiner::open(const std::uint64_t* places) {
  for (std::size_t bucket = 0; bucket < shape_.buckets; ++bucket) {
    targets_[bucket] = column_.data() + places[bucket] * shape_.item_bytes;
    ends_[bucket] = past_line(targets_[bucket]);
  }
}

void Combiner::append(std::size_t bucket, const std::byte* items, std::size_t rows) {
  const std::size_t bytes = rows * shape_.item_bytes;
  const std::size_t end = ends_[bucket];
  if (bytes >= kLineBytes && end < kLineBytes && past_line(targets_[bucket]) == 0) {
    return append_lines(bucket, items, bytes);
  }
  if (end + bytes < shape_.slot_bytes) {
    std::memcpy(slot(bucket) + end, items, bytes);
    ends_[bucket] = end + bytes;
    return;
  }
  if (!fits(targets_[bucket], end - past_line(targets_[bucket]) + bytes)) return;
  const std::size_t head = -end % kLineBytes;
  const std::size_t tail = (bytes - head) % kLineBytes;
  std::memcpy(slot(bucket) + end, items, head);
  stream_lines_(targets_[bucket] + (end + head - past_line(targets_[bucket])), items + head,
                bytes - head - tail);
  drain(bucket, end + head);
  targets_[bucket] += bytes - head - tail;
  std::memcpy(slot(bucket), items + bytes - tail, tail);
  ends_[bucket] = tail;
}

// The ends are moved as whole lines, since copies of varying length would mispredict.
void Combiner::append_lines(std::size_t bucket, const std::byte* items, std::size_t bytes) {
  std::byte* const target = targets_[bucket];
  const std::size_t end = ends_[bucket];
  if (!fits(target, end + bytes)) return;
  const std::size_t tail = (end + bytes) % kLineBytes;
  const std::size_t whole = end + bytes - tail;
  alignas(kLineBytes) std::byte first[2 * kLineBytes];
  alignas(kLineBytes) std::byte last[2 * kLineBytes] = {};
  std::memcpy(first, slot(bucket), kLineBytes);
  std::memcpy(first + end, items, kLineBytes);
  std::memcpy(last, items + bytes - kLineBytes, kLineBytes);
  stream_lines_(target + kLineBytes, items + kLineBytes - end, whole - kLineBytes);
  stream_lines_(target, first, kLineBytes);
  std::memcpy(slot(bucket), last + kLineBytes - tail, kLineBytes);
  targets_[bucket] = target + whole;
  ends_[bucket] = tail;
}

void Combiner::deal(std::span<const std::uint32_t> ids, const std::byte* items,
                    std::size_t prefetch_bytes) {
  with_item_size<kLineBytes / 2>(shape_.item_bytes, [&](const auto size) {
    std::byte* const slots = slots_;
    std::uint32_t* const ends = ends_;
    const std::size_t stride = stride_;
    const std::size_t slot_bytes = shape_.slot_bytes;
    for_each_item(ids, items, size, prefetch_bytes, std::identity{},
                  [=, this](std::size_t id, const std::byte* item) {
                    const std::size_t end = ends[id];
                    ends[id] = end + size.bytes();
                    prefetch_output(slots + id * stride + end, 0, 1);
                    size.copy(slots + id * stride + end, item);
                    if (end + size.bytes() >= slot_bytes) [[unlikely]] {
                      drain_full(id);
                    }
                  });
  });
}

void Combiner::close() {
  for (std::size_t bucket = 0; bucket < shape_.buckets; ++bucket) drain(bucket, ends_[bucket]);
}

void Combiner::drain(std::size_t bucket, std::size_t end) {
  std::byte* const target = targets_[bucket];
  const std::size_t start = past_line(target);
  targets_[bucket] = target + (end - start);
  if (!fits(target, end - start)) return;
  if (start == 0 && end % kLineBytes == 0) return stream_lines_(target, slot(bucket), end);
  stream_bytes(stream_lines_, target, slot(bucket) + start, end - start);
}

[[gnu::noinline]] void Combiner::drain_full(std::size_t bucket) {
  ends_[bucket] -= shape_.slot_bytes;
  drain(bucket, shape_.slot_bytes);
  if (ends_[bucket] != 0) std::memcpy(slot(bucket), slot(bucket) + shape_.slot_bytes, kLineBytes);
}

}  // namespace riffle::cpu
