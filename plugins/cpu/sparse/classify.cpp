#include "plugins/cpu/sparse/classify.h"

#include "core/operators/stored_types.h"

namespace riffle::cpu {
namespace {

using enum riffle_sparse::Method;

constexpr Position kAhead = 32;  // How many entries early it asks for a row's offsets.

template <class Index, class A, class B>
void choose_methods(const riffle_sparse::Thresholds limits, const riffle_product_call call,
                    Position first, Position last) {
  constexpr int kDenseRows = int{std::is_same_v<A, DenseRow>} + int{std::is_same_v<B, DenseRow>};
  const auto* const offsets = static_cast<const Index*>(call.mask.offsets);
  const auto* const columns = static_cast<const Index*>(call.mask.indices);
  // A search for each row would cost too much, and so would a walk past many empty ones.
  const auto row_of = [&](Position entry, const Index* from) {
    return std::upper_bound(from, offsets + call.mask.rows, entry) - offsets - 1;
  };
  std::int64_t row = row_of(first, offsets);
  for (Position entry = first; entry < last; ++row) {
    if (offsets[row + 1] <= entry) ++row;
    if (offsets[row + 1] <= entry) row = row_of(entry, offsets + row);
    const Position a = A::of(call.a, row).size();
    const Position uses = offsets[row + 1] - offsets[row];
    for (const Position end = std::min<Position>(last, offsets[row + 1]); entry < end; ++entry) {
      if constexpr (!std::is_same_v<B, DenseRow>) {
        const Index later = columns[std::min(entry + kAhead, last - 1)];
        __builtin_prefetch(static_cast<decltype(B::indices)>(call.b.offsets) + later);
      }
      const Position b = B::of(call.b, columns[entry]).size();
      call.methods[entry] = kDenseRows != 0 ? dense_method(limits, kDenseRows == 2, a, b)
                                            : sparse_method(limits, a, b, uses);
      static_cast<Index*>(call.entry_rows)[entry] = static_cast<Index>(row);
    }
  }
}

}  // namespace

void classify_entries(const riffle_product& types, const riffle_sparse::Thresholds& limits,
                      const riffle_product_call& call, Position first, Position last) {
  with_row_type(types.a, [&]<class A>() {
    with_row_type(types.b, [&]<class B>() {
      const auto choose = types.mask.index_bytes == 4 ? choose_methods<std::int32_t, A, B>
                                                      : choose_methods<std::int64_t, A, B>;
      choose(limits, call, first, last);
    });
  });
  std::fill(call.present + first, call.present + last, 0);
  if (types.mask.has_values == 0) return;
  riffle::detail::with_stored_type(types.mask.value.scalar, [&]<class T>() {
    const auto* const values = static_cast<const T*>(call.mask.values);
    std::uint8_t* const methods = call.methods;
    for (Position entry = first; entry < last; ++entry) {
      methods[entry] &= riffle_op::value_of(values[entry]) != 0 ? 0xff : kNone;
    }
  });
}

}  // namespace riffle::cpu
