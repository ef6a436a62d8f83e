#include <fmt/ranges.h>

#include "core/access.h"
#include "core/algebra/monoid_text.h"
#include "core/fail.h"
#include "core/operators/op_shape.h"
#include "riffle/algebra.h"
#include "riffle/plugin_algebra.h"

namespace riffle {
namespace {

using detail::refuse;

std::uint32_t number_of(std::string_view name, std::span<const std::string_view> names,
                        const char* kind) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse("there is no {} '{}': choose {}", kind, name, fmt::join(names, ", "));
  }
  return static_cast<std::uint32_t>(found - names.begin());
}

}  // namespace

Monoid::Monoid(std::string_view combine, std::string_view identity, std::string_view definitions)
    : kind_(RIFFLE_MONOID_TEXT) {
  detail::check_text("the monoid's operator", "a + b", combine, definitions);
  detail::check_text("the monoid's identity", "0", identity, {});
  detail::FingerprintBuilder fingerprint;
  for (const std::string_view text : {combine, identity, definitions}) fingerprint.add(text);
  text_ = std::make_shared<const detail::MonoidText>(detail::MonoidText{
      std::string(combine), std::string(identity), std::string(definitions), fingerprint.finish()});
}

Monoid Monoid::named(std::string_view name) {
  return Monoid(number_of(name, kMonoidNames, "monoid"));
}
Monoid Monoid::plus() { return Monoid(RIFFLE_MONOID_PLUS); }
Monoid Monoid::times() { return Monoid(RIFFLE_MONOID_TIMES); }
Monoid Monoid::min() { return Monoid(RIFFLE_MONOID_MIN); }
Monoid Monoid::max() { return Monoid(RIFFLE_MONOID_MAX); }
Monoid Monoid::logical_and() { return Monoid(RIFFLE_MONOID_AND); }
Monoid Monoid::logical_or() { return Monoid(RIFFLE_MONOID_OR); }

Monoid Monoid::in(Type accumulator) const {
  if (accumulator == Scalar::float16 || accumulator == Scalar::bfloat16) {
    refuse("{0} cannot be an accumulator: accumulate in float32, and name {0} as the output",
           accumulator.name());
  }
  if (accumulator.is_record() && !text_) {
    refuse("{} accumulates in a scalar, not in {}: give a monoid as text", kMonoidNames.at(kind_),
           accumulator.name());
  }
  Monoid monoid = *this;
  monoid.accumulator_ = accumulator;
  return monoid;
}

Monoid Monoid::to(Type output) const {
  Monoid monoid = *this;
  monoid.output_ = output;
  return monoid;
}

Semiring::Semiring(Monoid add, Op multiply) : add_(std::move(add)), term_(RIFFLE_TERM_TEXT) {
  const detail::OpShape& shape = detail::Access::shape(multiply);
  if (shape.comparison || !detail::Access::keys(multiply).empty() ||
      (!shape.reads.empty() && shape.reads.back() > 1)) {
    refuse("a semiring's multiply must be text over x0 and x1 alone, such as \"x0 * x1\"");
  }
  multiply_ = std::move(multiply);
}

Semiring Semiring::named(std::string_view name) {
  constexpr std::array kMakers{plus_times, min_plus, max_plus, plus_pair, or_and};
  return kMakers.at(number_of(name, kSemiringNames, "semiring"))();
}
Semiring Semiring::plus_times() { return {RIFFLE_MONOID_PLUS, RIFFLE_TERM_TIMES}; }
Semiring Semiring::min_plus() { return {RIFFLE_MONOID_MIN, RIFFLE_TERM_PLUS}; }
Semiring Semiring::max_plus() { return {RIFFLE_MONOID_MAX, RIFFLE_TERM_PLUS}; }
Semiring Semiring::plus_pair() { return {RIFFLE_MONOID_PLUS, RIFFLE_TERM_PAIR}; }
Semiring Semiring::or_and() { return {RIFFLE_MONOID_OR, RIFFLE_TERM_AND}; }

Semiring Semiring::on(Type left, Type right) const {
  if (left.is_record() || right.is_record()) {
    refuse("operands are converted to scalars, not to {} and {}", left.name(), right.name());
  }
  Semiring semiring = *this;
  semiring.operands_ = {left, right};
  return semiring;
}

Semiring Semiring::in(Type accumulator) const {
  Semiring semiring = *this;
  semiring.add_ = add_.in(accumulator);
  return semiring;
}

Semiring Semiring::to(Type output) const {
  Semiring semiring = *this;
  semiring.add_ = add_.to(output);
  return semiring;
}

}  // namespace riffle
