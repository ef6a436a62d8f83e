// The built-in bucket functions.
#pragma once

#include <span>

#include "core/operators/op_shape.h"

namespace riffle::detail {

// The operator of gather and scatter: the row number is the key itself.
Op row_numbers(const Buffer& rows);

// Refuses keys that the built-in bucket function of `op` cannot read.
void check_bucket_keys(const Op& op, std::span<const Type> keys);

}  // namespace riffle::detail
