#include "plugins/cpu/sparse/batch.h"

namespace riffle::cpu {

void Batch::sum(std::span<const Position> ends, void* room) const {
  const riffle_product_call& product = *call_.product;
  semiring_.sum({call_.parameters,
                 {product.a.values, a_at_, -1},
                 {product.b.values, b_at_, -1},
                 ends.data(),
                 ends.size()},
                room);
}

Partial Batch::sum_alone(Position terms) const {
  Partial partial;
  partial.present = terms != 0;
  sum({&terms, 1}, &partial.sum);
  return partial;
}

void Batch::store(Position entry, const Partial& total) const {
  semiring_.store(&total.sum, {&entry, 1}, call_.product->values);
  call_.product->present[entry] = total.present ? 1 : 0;
}

void Batch::flush(std::span<const Position> entries, std::size_t first) const {
  if (entries.empty()) return;
  alignas(kLineBytes) std::byte room[Semiring::kSumsBytes];
  const std::span ends(ends_ + first, entries.size());
  sum(ends, room);
  semiring_.store(room, entries, call_.product->values);
  std::uint8_t* const present = call_.product->present;
  Position before = 0;
  for (std::size_t at = 0; at < entries.size(); before = ends[at++]) {
    present[entries[at]] = ends[at] != before ? 1 : 0;
  }
}

}  // namespace riffle::cpu
