// An operator as the header-free C++ that every backend compiles.
#pragma once

#include <span>
#include <string>

#include "core/operators/op_shape.h"

namespace riffle::detail {

// The C++ for a type as it lies in memory, and as text sees it.
std::string stored_type(Type type);
std::string value_type(Type type);

// What surrounds an operator's text.
struct Framing {
  std::string_view result;              // The function that converts the expression's value.
  std::string_view library = {};        // Follows the prelude.
  std::span<const Type> operands = {};  // The types that the keys take on, for a semiring.
};

std::string text_source(const OpShape& shape, std::span<const Type> keys, const Framing& framing);

// `keys` has a type for each of shape.reads. riffle_operator::source describes the result.
std::string operator_source(const OpShape& shape, std::span<const Type> keys, bool predicate);

}  // namespace riffle::detail
