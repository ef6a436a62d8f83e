// Evaluates a predicate on rows, into a mask.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/simd.h"
#include "riffle/plugin.h"

namespace riffle::cpu {

// Writes the mask of the `rows` rows that start at `first`, and returns how many are selected. Bits
// past the last row are zero. text/classify_text.cpp defines a function of the same type.
using Classify = std::size_t (*)(const std::uint64_t* parameters, const void* const* keys,
                                 std::size_t first, std::size_t rows, std::size_t prefetch_bytes,
                                 std::uint64_t* mask);

// RIFFLE_OPERATOR_INSIDE, or with `outside` its negation, for keys of one of plugin.h's scalars.
Classify classify_range(Simd simd, std::uint32_t scalar, bool outside);

}  // namespace riffle::cpu
