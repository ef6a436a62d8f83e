#include "plugins/cpu/scatter.h"

#include <algorithm>

namespace riffle::cpu {
namespace {

static_assert(kMaxCompressedBytes * kWordRows <= kMaxTileBytes);

// The rows of a block that go to one destination, written a tile at a time.
class Side {
 public:
  Side(const Scatter& scatter, const Items& items, const Picks& picks, Destination to)
      : scatter_(scatter),
        items_(items),
        picks_(picks),
        compress_(items.item_bytes <= kMaxCompressedBytes
                      ? scatter.compressor.compress_for(items, to.rows, picks.rows)
                      : nullptr),
        writer_(to.data, to.rows * items.item_bytes, scatter.stores,
                scatter.compressor.stream_lines) {}

  void write(std::size_t first, std::size_t rows) {
    if (writer_.full()) return;
    const Items items = items_.after(first);
    const Picks picks = picks_.slice(first, rows);
    if (compress_ == nullptr) {
      for (const std::size_t row : picks.after(0)) append(items, row);
      return;
    }
    writer_.write(rows * items.item_bytes, [&](std::byte* place) {
      return compress_(items, picks, scatter_.prefetch_bytes, place);
    });
  }

  void write_reversed(std::size_t first, std::size_t rows) {
    if (writer_.full()) return;
    const Items items = items_.after(first);
    const Picks picks = picks_.slice(first, rows);
    if (compress_ == nullptr) {
      for (std::size_t row = rows; row-- > 0;) {
        if (picks.has(row)) append(items, row);
      }
      return;
    }
    alignas(kLineBytes) std::byte packed[kMaxTileBytes];
    const std::size_t bytes = compress_(items, picks, 0, packed);
    writer_.write(bytes, [&](std::byte* place) {
      scatter_.compressor.reverse(place, packed, bytes, items.item_bytes);
      return bytes;
    });
  }

 private:
  void append(const Items& items, std::size_t row) {
    writer_.append(items.after(row).data, items.item_bytes);
  }

  const Scatter& scatter_;
  Items items_;
  Picks picks_;
  Compress compress_;  // Null for records too wide for it.
  Writer writer_;
};

}  // namespace

void Scatter::operator()(const Items& items, const std::uint64_t* mask, std::size_t rows,
                         Destination selected, Destination rest) const {
  Side front(*this, items, {mask, rows, 0}, selected);
  Side back(*this, items, {mask, rows, kAllRows}, rest);
  const std::size_t tile_rows =
      std::max<std::size_t>(tile_bytes / items.item_bytes / kWordRows, 1) * kWordRows;
  std::size_t first = 0;
  for (; first < rows; first += tile_rows) {
    const std::size_t count = std::min(tile_rows, rows - first);
    front.write(first, count);
    if (!reverse_rest) back.write(first, count);
  }
  while (reverse_rest && first != 0) {
    first -= tile_rows;
    back.write_reversed(first, std::min(tile_rows, rows - first));
  }
}

}  // namespace riffle::cpu
