// The built-in comparisons, each reduced to a test against two bounds of the key's own type.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "riffle/op.h"

namespace riffle::detail {

enum class Comparison { less, less_equal, greater, greater_equal, equal, not_equal };

// The type of the bounds for a key; see RIFFLE_OPERATOR_INSIDE.
Scalar bound_type(Scalar key);

// The parameters `low` and `high` that make the test exact.
std::array<std::uint64_t, 2> bounds(Comparison comparison, Scalar key, const Value& value);

// The test as operator text, without a bound that can never matter.
std::string_view bounds_test(Comparison comparison, Scalar key);

}  // namespace riffle::detail
