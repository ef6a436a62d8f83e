#include "core/host/layout.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <thread>

#include "core/host/arena.h"

namespace riffle::detail {
namespace {

// Past this a larger chunk saves nothing, and takes the room of kept keys.
constexpr std::int64_t kAmpleChunkBytes = std::int64_t{32} << 20;
// Each chunk costs the host time for every bucket. These bound that by the time for its rows.
constexpr std::int64_t kAmpleRowsPerBucket = 64;
constexpr std::int64_t kMostBucketsPerRow = 16;

// The pool rounds a request up by an eighth at most.
std::int64_t room_in(std::int64_t budget) { return budget - divide_up(budget, 9); }

// Rounds down to three significant bits, so that chunks start at aligned addresses.
std::int64_t rounded(std::int64_t rows) {
  const auto unit =
      std::max<std::uint64_t>(std::bit_floor(static_cast<std::uint64_t>(rows)) / 4, 1);
  return rows - rows % static_cast<std::int64_t>(unit);
}

class Planner {
 public:
  explicit Planner(const HostCall& call)
      : call_(call),
        row_bytes_(call.source_bytes() + call.output_bytes()),
        padding_(Arena::kAlignment * (2 * std::ssize(call.sources()) + 2)),
        fixed_bytes_(padding_ + (call.parts() + 1) * std::int64_t{sizeof(std::int64_t)}) {}

  Layout choose(std::int64_t room) const {
    const std::int64_t rows = call_.rows();
    if (most_rows(room) >= rows) {
      if (const Layout whole = with(rows, 1); whole.bytes <= room) return whole;
    }
    for (int slots = most_lanes(); slots > 1; slots /= 2) {
      for (const std::int64_t share : {share_for_slots(room), room}) {
        // Fewer slots are better than ones that scratch all but fills.
        const std::int64_t least = std::max(call_.parts(), ample_rows(share, slots) / 4);
        if (const auto layout = fit(share, slots, least)) return keep_keys(*layout, room);
      }
    }
    const std::int64_t least = std::min(rows, divide_up(call_.parts(), kMostBucketsPerRow));
    return fit(room, 1, least).value_or(with(least, 1));
  }

 private:
  // What a slot could hold if it needed no scratch.
  std::int64_t most_rows(std::int64_t bytes) const { return (bytes - fixed_bytes_) / row_bytes_; }

  // The largest chunks worth trying, for slots that share `bytes`.
  std::int64_t ample_rows(std::int64_t bytes, int slots) const {
    const std::int64_t ample =
        std::max(kAmpleChunkBytes / call_.source_bytes(), kAmpleRowsPerBucket * call_.parts());
    return std::min({most_rows(bytes / slots), ample, call_.rows() / slots});
  }

  // What the keys leave if they can all stay. If not, enough for chunks that hide their overheads.
  std::int64_t share_for_slots(std::int64_t room) const {
    const std::int64_t left = room - call_.rows() * call_.key_bytes() - padding_;
    return left >= room / 16 ? left : std::clamp(2 * kAmpleChunkBytes, room / 8, room / 2);
  }

  Layout with(std::int64_t chunk_rows, int slots) const {
    std::int64_t scratch = call_.prepare_partition(chunk_rows);
    if (chunk_rows < call_.rows()) {
      const std::int64_t last = (call_.rows() - 1) % chunk_rows + 1;
      scratch = std::max({scratch, call_.prepare_partition(last), call_.prepare_count(chunk_rows),
                          call_.prepare_count(last)});
    }
    return {.chunk_rows = chunk_rows,
            .slots = slots,
            .scratch_bytes = scratch,
            .bytes = slots * (fixed_bytes_ + scratch + chunk_rows * row_bytes_)};
  }

  // The layout with the largest chunks, of `least` rows or more, whose slots fit in `bytes`.
  std::optional<Layout> fit(std::int64_t bytes, int slots, std::int64_t least) const {
    for (auto rows = ample_rows(bytes, slots); rows >= std::max<std::int64_t>(least, 1); --rows) {
      rows = std::max(rounded(rows), least);
      if (const Layout layout = with(rows, slots); layout.bytes <= bytes) return layout;
    }
    return std::nullopt;
  }

  Layout keep_keys(Layout layout, std::int64_t room) const {
    if (call_.key_bytes() == 0) return layout;
    const std::int64_t rows = (room - layout.bytes - padding_) / call_.key_bytes();
    if (rows < layout.chunk_rows) return layout;
    layout.kept_rows = rows >= call_.rows() ? call_.rows() : rows - rows % layout.chunk_rows;
    layout.bytes += padding_ + layout.kept_rows * call_.key_bytes();
    return layout;
  }

  const HostCall& call_;
  std::int64_t row_bytes_;
  std::int64_t padding_;      // For the alignment of a slot's buffers, or the kept keys'.
  std::int64_t fixed_bytes_;  // A slot's size with no rows and no scratch.
};

}  // namespace

// One thread's memcpy is several times slower than the bus, and two overlap even on one core.
int most_lanes() { return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 2, 8); }

Layout lay_out(const HostCall& call, std::int64_t budget) {
  return Planner(call).choose(room_in(budget));
}

std::int64_t least_budget(const Layout& layout) {
  return layout.bytes + divide_up(layout.bytes, 8);
}

}  // namespace riffle::detail
