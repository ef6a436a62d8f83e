// The recipe of the primitives that route a table's rows.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "core/operators/op_shape.h"
#include "core/recipe.h"

namespace riffle::detail {

template <class T>
using PerColumn = boost::container::small_vector<T, 8>;

enum class Route { predicate, buckets, row_numbers };

struct PrimitiveTraits {
  Route routing;
  bool moves;        // Whether the input's columns go to outputs.
  Order last_order;  // It takes the orders up to this one.
};

// In the order of Primitive, whose first ones these are.
inline constexpr std::array<PrimitiveTraits, 10> kTraits{{
    {Route::predicate, true, Order::reversed},
    {Route::predicate, true, Order::stable},
    {Route::predicate, true, Order::stable},
    {Route::predicate, false, Order::stable},
    {Route::predicate, false, Order::stable},
    {Route::buckets, true, Order::unordered},
    {Route::buckets, false, Order::unordered},
    {Route::buckets, false, Order::stable},
    {Route::row_numbers, true, Order::stable},
    {Route::row_numbers, true, Order::stable},
}};

inline const PrimitiveTraits& traits_of(Primitive primitive) {
  return kTraits.at(static_cast<std::size_t>(primitive));
}

struct Signature final : Recipe {
  // Refuses an order, or an operator, that does not suit the primitive or the columns.
  Signature(Primitive kind, Order layout, std::span<const Type> input, const Op& op,
            std::int64_t bucket_count);

  void identify(FingerprintBuilder& fingerprint) const override;
  Work work(std::int64_t rows) const override;
  void with_abi(const AbiUser& use) const override;

  Order order;
  std::int64_t buckets;
  const OpShape& shape;
  PerColumn<Type> keys;
  PerColumn<std::int32_t> key_columns;  // The column that each key is, or -1.
  PerColumn<Type> columns;              // Those that move.
};

}  // namespace riffle::detail
