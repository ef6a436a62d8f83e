#include "plugins/cpu/sparse/batch.h"

namespace riffle::cpu {

Batch::Batch(const Semiring& semiring, const riffle_call& call)
    : semiring_(semiring),
      call_(call),
      most_sums_(std::min(Semiring::kMostSums, kSumsBytes / semiring.sum_bytes())) {
  static_assert(sizeof(Sum) <= kSumsBytes);
}

void Batch::sum(std::size_t sums, void* room) const {
  const riffle_product_call& product = *call_.product;
  semiring_.sum(
      {call_.parameters, {product.a.values, a_at_, -1}, {product.b.values, b_at_, -1}, ends_, sums},
      room);
}

Partial Batch::sum_alone(Position terms) {
  Partial partial;
  partial.present = terms != 0;
  ends_[0] = terms;
  sum(1, &partial.sum);
  return partial;
}

void Batch::store(Position entry, const Partial& total) const {
  semiring_.store(&total.sum, {&entry, 1}, call_.product->values);
  call_.product->present[entry] = total.present ? 1 : 0;
}

void Batch::flush() {
  if (sums_ == 0) return;
  alignas(kLineBytes) std::byte room[kSumsBytes];
  sum(sums_, room);
  const std::span entries(entries_, sums_);
  semiring_.store(room, entries, call_.product->values);
  std::uint8_t* const present = call_.product->present;
  for (const Position entry : entries) present[entry] = 1;
  terms_ = 0;
  sums_ = 0;
}

}  // namespace riffle::cpu
