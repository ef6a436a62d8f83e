// Everything about a call that its plan depends on, but for its length and the tuning.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "core/operators/op_shape.h"
#include "riffle/explain.h"

namespace riffle::detail {

template <class T>
using PerColumn = boost::container::small_vector<T, 8>;

enum class Route { predicate, buckets, row_numbers };

struct PrimitiveTraits {
  Route routing;
  bool moves;        // Whether the input's columns go to outputs.
  Order last_order;  // It takes the orders up to this one.
};

// In the order of Primitive.
inline constexpr std::array<PrimitiveTraits, kPrimitiveNames.size()> kTraits{{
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

struct Signature {
  // Refuses an order, or an operator, that does not suit the primitive or the columns.
  Signature(Primitive kind, Order layout, std::span<const Type> input, const Op& op,
            std::int64_t bucket_count);

  Primitive primitive;
  Order order;
  std::int64_t buckets;
  const OpShape& shape;
  PerColumn<Type> keys;
  PerColumn<std::int32_t> key_columns;  // The column that each key is, or -1.
  PerColumn<Type> columns;              // Those that move.
};

inline std::string_view name_of(Primitive primitive) {
  return kPrimitiveNames.at(static_cast<std::size_t>(primitive));
}

}  // namespace riffle::detail
