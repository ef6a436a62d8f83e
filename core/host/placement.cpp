#include "core/host/placement.h"

#include <algorithm>
#include <cstring>

#include "core/fail.h"

namespace riffle::detail {

std::vector<Run> Placement::place(std::span<const std::int64_t> chunk_offsets) {
  std::vector<Run> runs;
  for (std::size_t part = 0; part < placed_.size(); ++part) {
    const std::int64_t rows = chunk_offsets[part + 1] - chunk_offsets[part];
    if (rows == 0) continue;
    const std::int64_t size = offsets_[part + 1] - offsets_[part];
    placed_[part] += rows;
    if (placed_[part] > size) {
      refuse(
          "part {} has more than the {} rows that were counted: the input must not change during "
          "the call, and the operator must depend on its row alone",
          part, size);
    }
    const bool backwards = order_ == Order::reversed && part == 1;
    runs.push_back(
        {offsets_[part] + (backwards ? size - placed_[part] : placed_[part] - rows), rows});
  }
  return runs;
}

void RunWriter::operator()(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    if (unfilled_.empty()) {
      unfilled_ = {column_ + next_->first * item_bytes_, next_->rows * item_bytes_};
      ++next_;
    }
    const std::size_t count = std::min(bytes.size(), unfilled_.size());
    std::memcpy(unfilled_.data(), bytes.data(), count);
    bytes = bytes.subspan(count);
    unfilled_ = unfilled_.subspan(count);
  }
}

}  // namespace riffle::detail
