// The built-in monoids and multiplications, compiled for each type of accumulator.
#pragma once

#include "plugins/cpu/simd.h"
#include "plugins/cpu/text/folds.h"
#include "riffle/plugin_algebra.h"

namespace riffle::cpu {

using riffle_cpu::FoldKernels;
using riffle_cpu::FoldRows;

// Over three arrays of accumulators. The last overlaps neither of the others.
using Multiply = void (*)(const void* left, const void* right, std::size_t count, void* products);

struct BuiltIn {
  FoldKernels folds;             // Its `scan` takes from one item to kMaxTileBytes.
  Multiply multiply;             // That of the built-in semiring that adds with this monoid.
  FoldRows fold_rows = nullptr;  // Only the commonest mixes of types have one.
};

// The algebra's monoid must not be text.
BuiltIn built_in(const riffle_signature& signature, Simd simd);

}  // namespace riffle::cpu
