#include "core/operators/comparison.h"

#include <cmath>
#include <limits>
#include <optional>

namespace riffle::detail {
namespace {

// Holds every value of every scalar exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

template <class T>
constexpr T kHighest =
    std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
template <class T>
constexpr T kLowest = std::is_integral_v<T> ? std::numeric_limits<T>::min() : -kHighest<T>;

// The T nearest to `value` on the side of `end`, which is T's lowest or highest; if `strict`, not
// `value` itself. Nothing if no T lies on that side.
template <class T>
std::optional<T> nearest(Exact value, T end, bool strict) {
  const bool down = end == kLowest<T>;
  const auto fits = [&](Exact bound) {
    return (down ? bound < value : bound > value) || (!strict && bound == value);
  };
  if (!fits(end)) return std::nullopt;
  // The conversion lands next to `value`, so at most one step remains.
  const auto bound = static_cast<T>(std::clamp<Exact>(value, kLowest<T>, kHighest<T>));
  if (fits(bound)) return bound;
  if constexpr (std::is_integral_v<T>) {
    return down ? bound - 1 : bound + 1;
  } else {
    return std::nextafter(bound, end);
  }
}

bool limits_above(Comparison comparison) {
  return comparison != Comparison::greater && comparison != Comparison::greater_equal;
}

bool limits_below(Comparison comparison) {
  return comparison != Comparison::less && comparison != Comparison::less_equal;
}

template <class T>
std::array<std::uint64_t, 2> bounds_as(Comparison comparison, Exact value) {
  const bool strict = comparison == Comparison::less || comparison == Comparison::greater;
  const auto low = limits_below(comparison) ? nearest(value, kHighest<T>, strict) : kLowest<T>;
  const auto high = limits_above(comparison) ? nearest(value, kLowest<T>, strict) : kHighest<T>;
  if (low && high) return {Value(*low).bits(), Value(*high).bits()};
  if constexpr (std::is_integral_v<T>) {
    return {Value(kHighest<T>).bits(), Value(kLowest<T>).bits()};
  } else {
    const std::uint64_t nan = Value(std::numeric_limits<T>::quiet_NaN()).bits();
    return {nan, nan};
  }
}

}  // namespace

Scalar bound_type(Scalar key) {
  if (key == Scalar::float16 || key == Scalar::bfloat16) return Scalar::float32;
  return Type(key).bytes() < 4 ? Scalar::int32 : key;
}

std::array<std::uint64_t, 2> bounds(Comparison comparison, Scalar key, const Value& value) {
  switch (bound_type(key)) {
    case Scalar::int32:
      return bounds_as<std::int32_t>(comparison, value.exact());
    case Scalar::uint32:
      return bounds_as<std::uint32_t>(comparison, value.exact());
    case Scalar::int64:
      return bounds_as<std::int64_t>(comparison, value.exact());
    case Scalar::uint64:
      return bounds_as<std::uint64_t>(comparison, value.exact());
    case Scalar::float32:
      return bounds_as<float>(comparison, value.exact());
    default:
      return bounds_as<double>(comparison, value.exact());
  }
}

std::string_view bounds_test(Comparison comparison, Scalar key) {
  if (comparison == Comparison::not_equal) return "!(low <= x && x <= high)";
  // One bound serves only where it has a value that no key passes: NaN, or one past a narrow key.
  const bool one_serves = bound_type(key) != key || key >= Scalar::float32;
  if (one_serves && !limits_below(comparison)) return "x <= high";
  if (one_serves && !limits_above(comparison)) return "low <= x";
  return "low <= x && x <= high";
}

}  // namespace riffle::detail
