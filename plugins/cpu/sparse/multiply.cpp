#include "plugins/cpu/sparse/multiply.h"

namespace riffle::cpu {
namespace {

using enum riffle_sparse::Method;

template <class A, class B, class Sink>
struct Kernels {
  static constexpr bool kSparse = !std::is_same_v<A, DenseRow> && !std::is_same_v<B, DenseRow>;

  template <class Intersect>
  [[gnu::noinline]] static void each(const Entries entries, Intersect&& method) {
    const riffle_matrix a = entries.call.product->a;
    const riffle_matrix b = entries.call.product->b;
    Batch batch(entries.semiring, entries.call);
    const std::size_t most = entries.semiring.most_sums();
    const std::size_t value_bytes = entries.semiring.right_bytes();
    std::int64_t row = -1;
    A left{};
    for (auto rest = entries.numbers; !rest.empty();) {
      const auto some = rest.first(std::min(most, rest.size()));
      rest = rest.subspan(some.size());
      // B's rows may lie anywhere, so their misses are taken together.
      B right[Semiring::kMostSums];
      for (std::size_t at = 0; at < some.size(); ++at)
        right[at] = B::of(b, entries.column(some[at]));
      for (std::size_t at = 0; at < some.size(); ++at) {
        if constexpr (!std::is_same_v<B, DenseRow>)
          prefetch<3>(right[at].indices + right[at].first, 0, 1);
        if constexpr (Sink::kKeeps) prefetch<3>(b.values, right[at].first * value_bytes, 1);
      }
      const auto rows_of = [&](std::size_t at) __attribute__((always_inline)) {
        if (const std::int64_t next = entries.row(some[at]); next != row) {
          left = A::of(a, row = next);
          if constexpr (requires { method.hold(left); }) method.hold(left);
        }
        return std::pair(left, right[at]);
      };
      batch.compute<Sink>(some, rows_of, method);
    }
  }

  static void hold_rows(const Entries& entries, Table& table) {
    using Map = HeldInMap<A, Sink>;
    const auto columns = static_cast<std::size_t>(entries.call.product->a.columns);
    if (columns > table.bytes.size() / sizeof(typename Map::Slot)) {
      return each(entries, HeldInHash<A>(table));
    }
    each(entries, Map(table, columns));
  }

  static void multiply(const Entries& entries, riffle_sparse::Method method, Table& table) {
    if constexpr (kSparse) {
      switch (method) {
        case kMerge:
          return each(entries, Merge{});
        case kSearch:
          return each(entries, Search{});
        case kMergePath:
          return each(entries, MergePath{});
        case kWave:
          return each(entries, Wave{});
        default:
          return hold_rows(entries, table);
      }
    } else {
      each(entries, Lookup{entries.semiring.takes_runs()});
    }
  }

  static Partial sum_part(const Entries& entries, Position part, Position parts, int search_ratio) {
    A a = A::of(entries.call.product->a, entries.row(entries.numbers[0]));
    B b = B::of(entries.call.product->b, entries.column(entries.numbers[0]));
    const Position shorter = std::min(a.size(), b.size());
    const Position count = (shorter + parts - 1) / parts;
    if (part * count >= shorter || !narrow(a, b, part * count, count)) return {};
    Batch batch(entries.semiring, entries.call);
    if constexpr (!kSparse) {
      return batch.sum_in_slices<Sink>(a, b, Lookup{entries.semiring.takes_runs()});
    } else if (std::max(a.size(), b.size()) > std::min(a.size(), b.size()) * search_ratio) {
      return batch.sum_in_slices<Sink>(a, b, Search{});
    } else {
      return batch.sum_in_slices<Sink>(a, b, Wave{});
    }
  }

  static constexpr Multiplier kMultiplier{multiply, sum_part};
};

}  // namespace

Multiplier multiplier(const riffle_product& types, bool counts) {
  return with_row_type(types.a, [&]<class A>() {
    return with_row_type(types.b, [&]<class B>() {
      return counts ? Kernels<A, B, Count>::kMultiplier : Kernels<A, B, Matches>::kMultiplier;
    });
  });
}

}  // namespace riffle::cpu
