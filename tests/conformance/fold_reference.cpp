#include "tests/conformance/fold_reference.h"

#include <cmath>
#include <numeric>

#include "tests/support/guarded.h"

namespace riffle::test {
namespace {

bool is_signed(Type type) { return type.name().starts_with("int"); }

Number highest(Type type) {
  if (is_float(type)) return INFINITY;
  if (type == Scalar::boolean) return 1;
  return std::ldexp(1.0L, static_cast<int>(8 * type.bytes()) - (is_signed(type) ? 1 : 0)) - 1;
}

Number lowest(Type type) { return is_float(type) || is_signed(type) ? -highest(type) - 1 : 0; }

std::uint64_t low_bits(Number whole) {
  return whole < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole))
                   : static_cast<std::uint64_t>(whole);
}

Number wrapped(std::uint64_t bits, Type type) {
  const Number kept = bits & ~std::uint64_t{0} >> (64 - 8 * type.bytes());
  return kept > highest(type) ? kept + 2 * lowest(type) : kept;
}

// To the nearest number of `digits` bits, whose exponent lies from 1 - `most` to `most`.
Number rounded(Number value, int digits, int most) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int last = std::max(std::ilogb(value), 1 - most) + 1 - digits;
  const Number nearest = std::ldexp(std::nearbyint(std::ldexp(value, -last)), last);
  return std::ilogb(nearest) > most ? value * INFINITY : nearest;
}

Number cast(Number value, Type from, Type to, bool saturates) {
  if (to == Scalar::boolean) return value != 0 ? 1 : 0;
  if (to == Scalar::float64) return static_cast<double>(value);
  if (to == Scalar::float32) return static_cast<float>(value);
  if (to == Scalar::float16) return rounded(static_cast<float>(value), 11, 15);
  if (to == Scalar::bfloat16) return rounded(static_cast<float>(value), 8, 127);
  if (!is_float(from) && !saturates) return wrapped(low_bits(value), to);
  return std::isnan(value) ? 0 : std::clamp(std::trunc(value), lowest(to), highest(to)) + 0;
}

bool same_number(Number one, Number other) {
  return std::isnan(one) ? std::isnan(other)
                         : one == other && std::signbit(one) == std::signbit(other);
}

template <class Operator, class Call>
Column run_guarded(const Stream& stream, Primitive primitive, const Table& input,
                   const Operator& op, Type output, const FoldSetup& setup, const Call& call) {
  Arena arena(stream, setup.skew);
  const std::vector<Buffer> columns = arena.place(input);
  const bool one = primitive == Primitive::reduce || primitive == Primitive::dot;
  const Buffer results = arena.allocate(output, one ? 1 : input[0].rows()).buffer();
  Options options{.tuning = setup.tuning};
  if (setup.own_scratch) {
    options.scratch =
        arena.scratch(scratch_bytes(stream.device(), primitive, shape_of(columns), op, options));
  }
  call(columns, results, options);
  EXPECT_TRUE(arena.intact());
  return download(stream, results);
}

}  // namespace

bool is_float(Type type) { return type.scalar() >= Scalar::float16; }

Numbers numbers_of(const Column& column) {
  Numbers numbers(column.rows());
  for (std::int64_t row = 0; row < column.rows(); ++row) numbers[row] = column.number(row);
  return numbers;
}

Column column_from(Type type, const Numbers& numbers) {
  if (type == Scalar::float32) return column_of(std::vector<float>(numbers.begin(), numbers.end()));
  if (type == Scalar::float64) {
    return column_of(std::vector<double>(numbers.begin(), numbers.end()));
  }
  Rows bits(numbers.size());
  if (!is_float(type)) {
    std::ranges::transform(numbers, bits.begin(), low_bits);
    return integer_column(type, bits);
  }
  // The positive 16-bit floats rise with their bits, up to infinity.
  Rows patterns(type == Scalar::float16 ? 0x7c01 : 0x7f81);
  std::iota(patterns.begin(), patterns.end(), 0);
  const Numbers rising = numbers_of({type, integer_column(Scalar::uint16, patterns).bytes});
  std::ranges::transform(numbers, bits.begin(), [&](Number number) -> std::int64_t {
    if (std::isnan(number)) return 0x7fff;
    return (std::ranges::lower_bound(rising, std::abs(number)) - rising.begin()) |
           (std::signbit(number) ? 0x8000 : 0);
  });
  return {type, integer_column(Scalar::uint16, bits).bytes};
}

Number FoldReference::convert(Number value, Type from, Type to) const {
  return cast(value, from, to, monoid == "min" || monoid == "max");
}

Number FoldReference::term(Number value, Type from) const {
  return convert(value, from, monoid == "and" || monoid == "or" ? Scalar::boolean : accumulator);
}

Number FoldReference::identity() const {
  if (monoid == "min") return highest(accumulator);
  if (monoid == "max") return lowest(accumulator);
  return monoid == "times" || monoid == "and" ? 1 : 0;
}

Number FoldReference::combine(Number earlier, Number later) const {
  const bool wraps = !is_float(accumulator) && accumulator != Scalar::boolean;
  if (monoid == "plus") {
    return wraps ? wrapped(low_bits(earlier) + low_bits(later), accumulator)
                 : convert(earlier + later, accumulator, accumulator);
  }
  if (monoid == "times" || monoid == "and") {
    return wraps ? wrapped(low_bits(earlier) * low_bits(later), accumulator) : earlier * later;
  }
  if (std::isnan(earlier) || std::isnan(later)) return NAN;
  const bool rises = earlier == later ? std::signbit(earlier) : earlier < later;
  return rises == (monoid == "min") ? earlier : later;
}

Number FoldReference::multiply(Number left, Number right) const {
  if (monoid == "plus" || monoid == "or") {
    return FoldReference{"times", accumulator, output}.combine(left, right);
  }
  const bool infinite =
      !is_float(accumulator) && identity() != 0 && (left == identity() || right == identity());
  return infinite ? identity() : convert(left + right, accumulator, accumulator);
}

Numbers FoldReference::results(Primitive primitive, const Numbers& terms) const {
  Numbers totals{identity()};
  for (const Number next : terms) totals.push_back(combine(totals.back(), next));
  if (primitive == Primitive::inclusive_scan) {
    totals.erase(totals.begin());
  } else if (primitive == Primitive::exclusive_scan) {
    totals.pop_back();
  } else {
    totals = {totals.back()};
  }
  for (Number& total : totals) total = convert(total, accumulator, output);
  return totals;
}

testing::AssertionResult same_numbers(const Numbers& actual, const Numbers& expected) {
  const auto [got, wanted] = std::ranges::mismatch(actual, expected, same_number);
  if (got == actual.end() && wanted == expected.end()) return testing::AssertionSuccess();
  if (got == actual.end() || wanted == expected.end()) {
    return testing::AssertionFailure() << actual.size() << " items, not " << expected.size();
  }
  return testing::AssertionFailure() << "item " << got - actual.begin() << " of " << actual.size()
                                     << " is " << *got << ", not " << *wanted;
}

Column run_fold(const Stream& stream, Primitive primitive, const Table& input, const Fold& fold,
                Type output, const FoldSetup& setup) {
  Fold named = fold;
  named.monoid = fold.monoid.to(output);
  const auto into = primitive == Primitive::reduce           ? reduce_into
                    : primitive == Primitive::inclusive_scan ? inclusive_scan_into
                                                             : exclusive_scan_into;
  return run_guarded(stream, primitive, input, named, output, setup,
                     [&](Columns columns, const Buffer& results, const Options& options) {
                       into(stream, columns, fold, results, options);
                     });
}

Column run_dot(const Stream& stream, const Table& input, const Semiring& semiring, Type output,
               const FoldSetup& setup) {
  return run_guarded(stream, Primitive::dot, input, semiring.to(output), output, setup,
                     [&](Columns columns, const Buffer& result, const Options& options) {
                       dot_into(stream, columns[0], columns[1], semiring, result, options);
                     });
}

}  // namespace riffle::test
