#include "plugins/cpu/scatter.h"

#include <algorithm>

namespace riffle::cpu {
namespace {

static_assert(kMaxCompressedBytes * kWordRows <= kMaxTileBytes);

// The rows of a block that go to one destination, written a tile at a time.
class Side {
 public:
  Side(const Scatter& scatter, const Items& items, Picks picks, std::size_t rows, Destination to)
      // Ahead of a thin scattering of picks lies nothing that will be read.
      : source_{items, picks, to.rows * 8 < rows ? 0 : scatter.prefetch_bytes},
        compress_(items.item_bytes <= kMaxCompressedBytes
                      ? scatter.compressor.compress_for(items, to.rows, rows,
                                                        scatter.stores == Stores::direct)
                      : nullptr),
        reverse_(scatter.compressor.reverse),
        writer_(to.data, to.rows * items.item_bytes, scatter.stores,
                scatter.compressor.stream_lines) {}

  void write(std::size_t first, std::size_t last) {
    if (writer_.full()) return;
    if (compress_ == nullptr) {
      for (const std::size_t row : PickedRows(source_.picks, first, last)) append(row);
      return;
    }
    writer_.write((last - first) * source_.items.item_bytes,
                  [&](std::byte* place) { return compress_(source_, first, last, place); });
  }

  void write_reversed(std::size_t first, std::size_t last) {
    if (writer_.full()) return;
    if (compress_ == nullptr) {
      for (std::size_t row = last; row-- > first;) {
        if (source_.picks.has(row)) append(row);
      }
      return;
    }
    alignas(kLineBytes) std::byte packed[kMaxTileBytes];
    const std::size_t bytes = compress_(source_, first, last, packed);
    writer_.write(bytes, [&](std::byte* place) {
      reverse_(place, packed, bytes, source_.items.item_bytes);
      return bytes;
    });
  }

 private:
  void append(std::size_t row) {
    writer_.append(source_.items.after(row).data, source_.items.item_bytes);
  }

  Source source_;
  Compress compress_;  // Null for records too wide for it.
  Reverse reverse_;
  Writer writer_;
};

}  // namespace

void Scatter::operator()(const Items& items, const std::uint64_t* mask, std::size_t rows,
                         Destination selected, Destination rest) const {
  Side front(*this, items, {mask, 0}, rows, selected);
  Side back(*this, items, {mask, kAllRows}, rows, rest);
  const std::size_t tile_rows =
      std::max<std::size_t>(tile_bytes / items.item_bytes / kWordRows, 1) * kWordRows;
  std::size_t first = 0;
  for (; first < rows; first += tile_rows) {
    const std::size_t last = std::min(first + tile_rows, rows);
    front.write(first, last);
    if (!reverse_rest) back.write(first, last);
  }
  while (reverse_rest && first != 0) {
    first -= tile_rows;
    back.write_reversed(first, std::min(first + tile_rows, rows));
  }
}

}  // namespace riffle::cpu
