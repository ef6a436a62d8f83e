// The rules of docs/algebra.md, on long doubles, which hold every scalar exactly.
#pragma once

#include <string_view>

#include "riffle/reduce.h"
#include "tests/conformance/suite.h"

namespace riffle::test {

using Number = long double;
using Numbers = std::vector<Number>;

inline constexpr std::array kFoldPrimitives{Primitive::reduce, Primitive::inclusive_scan,
                                            Primitive::exclusive_scan};

bool is_float(Type type);
Numbers numbers_of(const Column& column);
// Each number is converted to the type; a 16-bit float must hold it exactly.
Column column_from(Type type, const Numbers& numbers);

// A built-in monoid with its types. Floating-point sums and products must be exact.
struct FoldReference {
  // Of a key to an operand, an operand to the accumulator, or that to the output.
  Number convert(Number value, Type from, Type to) const;
  Number term(Number value, Type from) const;
  // The multiplication of the built-in semiring that adds with this monoid.
  Number multiply(Number left, Number right) const;
  Numbers results(Primitive primitive, const Numbers& terms) const;

  std::string_view monoid;
  Type accumulator;
  Type output;

 private:
  Number identity() const;
  Number combine(Number earlier, Number later) const;
};

// NaN equals NaN, and -0 differs from 0.
testing::AssertionResult same_numbers(const Numbers& actual, const Numbers& expected);

struct FoldSetup {
  std::int64_t skew = 0;
  bool own_scratch = false;
  std::map<std::string, std::string> tuning = {};
};

// Both run the `_into` form among guard bytes.
Column run_fold(const Stream& stream, Primitive primitive, const Table& input, const Fold& fold,
                Type output, const FoldSetup& setup = {});
Column run_dot(const Stream& stream, const Table& input, const Semiring& semiring, Type output,
               const FoldSetup& setup = {});

}  // namespace riffle::test
