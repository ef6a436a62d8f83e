// Everything about a call that its plan depends on, but for its length and the tuning.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "core/operators/op_shape.h"
#include "riffle/explain.h"

namespace riffle::detail {

template <class T>
using PerColumn = boost::container::small_vector<T, 8>;

struct Signature {
  // Refuses an order, or an operator, that does not suit the primitive or the columns.
  Signature(Primitive kind, Order layout, std::span<const Type> input, const Op& op);

  Primitive primitive;
  Order order;
  const OpShape& shape;
  PerColumn<Type> keys;
  PerColumn<std::int32_t> key_columns;  // The column that each key is, or -1.
  PerColumn<Type> columns;              // Those that move.
};

inline std::string_view name_of(Primitive primitive) {
  return kPrimitiveNames.at(static_cast<std::size_t>(primitive));
}

}  // namespace riffle::detail
