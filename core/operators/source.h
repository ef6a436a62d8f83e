// An operator as the header-free C++ that every backend compiles.
#pragma once

#include <span>
#include <string>

#include "core/operators/op_shape.h"

namespace riffle::detail {

// `keys` has a type for each of shape.reads. riffle_operator::source describes the result.
std::string operator_source(const OpShape& shape, std::span<const Type> keys, bool predicate);

}  // namespace riffle::detail
