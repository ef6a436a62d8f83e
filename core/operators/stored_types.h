// From a scalar's number to its type in prelude.h, for host code that reads items as operators do.
#pragma once

#include <cstdint>

#include "core/operators/prelude.h"

namespace riffle::detail {

template <class Body, class First, class... Others>
auto with_nth_type(std::uint32_t number, const Body& body, riffle_op::List<First, Others...>) {
  if constexpr (sizeof...(Others) != 0) {
    if (number != 0) return with_nth_type(number - 1, body, riffle_op::List<Others...>{});
  }
  return body.template operator()<First>();
}

// Returns body.operator()<T>(), where T is how `scalar` lies in memory.
template <class Body>
auto with_stored_type(std::uint32_t scalar, const Body& body) {
  namespace op = riffle_op;
  return with_nth_type(
      scalar, body,
      op::List<op::Bool, op::int8_t, op::uint8_t, op::int16_t, op::uint16_t, op::int32_t,
               op::uint32_t, op::int64_t, op::uint64_t, op::Half, op::BFloat16, float, double>{});
}

}  // namespace riffle::detail
