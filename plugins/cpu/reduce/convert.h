// Converts arrays of scalars as core/algebra/prelude.h converts one, with no compiler.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "plugins/cpu/simd.h"

namespace riffle::cpu {

class Conversion {
 public:
  using Step = void (*)(const void* from, std::size_t count, void* to);

  // `scalars` are the types that a value takes on in turn, under the rules of a RIFFLE_MONOID_:
  // {key, operand, accumulator}, {key, accumulator} or {accumulator, output}. A bool comes out as 0
  // or 1.
  Conversion(std::initializer_list<std::uint32_t> scalars, std::uint32_t monoid, Simd simd);

  // If not, the bytes are right as they are.
  bool needed() const { return !steps_.empty(); }

  // The arrays, of any length, must not overlap.
  void operator()(const void* from, std::size_t count, void* to) const;

 private:
  void add(std::uint32_t from, std::uint32_t to, bool saturates, Simd simd);

  std::size_t from_bytes_;
  std::size_t to_bytes_;
  std::vector<Step> steps_;
};

}  // namespace riffle::cpu
