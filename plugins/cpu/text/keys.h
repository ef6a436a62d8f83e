// What the functions that follow an operator's source share. They are compiled with it at run time,
// with no headers.
#pragma once

#include "core/operators/prelude.h"

#ifndef RIFFLE_HAS_OPERATOR
// What the operator's source defines, for the build's own check of those files.
namespace riffle_op {
struct Parameters {};
using Keys = List<float>;
bool evaluate(const Parameters& parameters, const float& key);
using Accumulator = float;
constexpr bool kCommutes = false;
Accumulator identity();
Accumulator combine(const Accumulator& earlier, const Accumulator& later);
}  // namespace riffle_op
#endif

namespace riffle_cpu {

RIFFLE_INLINE riffle_op::Parameters read_parameters(const __UINT64_TYPE__* slots) {
  riffle_op::Parameters parameters{};
  if (!__is_empty(riffle_op::Parameters)) __builtin_memcpy(&parameters, slots, sizeof parameters);
  return parameters;
}

template <class Body, class... Key>
RIFFLE_INLINE auto with_keys(riffle_op::List<>, const void* const*, const Body& body,
                             const Key*... keys) {
  return body(keys...);
}

// Gives the columns their types, one at a time, and returns body(columns...).
template <class Next, class... Later, class Body, class... Key>
RIFFLE_INLINE auto with_keys(riffle_op::List<Next, Later...>, const void* const* columns,
                             const Body& body, const Key*... keys) {
  return with_keys(riffle_op::List<Later...>{}, columns + 1, body, keys...,
                   static_cast<const Next*>(*columns));
}

}  // namespace riffle_cpu
