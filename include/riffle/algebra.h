// Monoids and semirings: what reductions, scans and products compute. docs/algebra.md has the rules
// for their types.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "riffle/op.h"

namespace riffle {

namespace detail {
class Algebra;
struct MonoidText;
}  // namespace detail

inline constexpr std::array<std::string_view, 6> kMonoidNames{"plus", "times", "min",
                                                              "max",  "and",   "or"};
inline constexpr std::array<std::string_view, 5> kSemiringNames{"plus_times", "min_plus",
                                                                "max_plus", "plus_pair", "or_and"};

/// An associative operator with an identity. It is immutable, and cheap to copy.
class RIFFLE_API Monoid {
 public:
  /// C++ expressions: `combine` is over `a`, the earlier value, and `b`, the later, so it need not
  /// commute. Both may use the structs and functions of `definitions`. The text is trusted code.
  Monoid(std::string_view combine, std::string_view identity, std::string_view definitions = {});

  /// Built-in monoids need no compiler on the CPU.
  static Monoid named(std::string_view name);
  static Monoid plus();
  static Monoid times();
  static Monoid min();
  static Monoid max();
  static Monoid logical_and();
  static Monoid logical_or();

  /// A copy that accumulates in this type. For a record, the text's `identity` gives the struct.
  [[nodiscard]] Monoid in(Type accumulator) const;
  /// A copy whose results have this type, in place of the accumulator's.
  [[nodiscard]] Monoid to(Type output) const;

 private:
  friend class detail::Algebra;
  friend class Semiring;
  explicit Monoid(std::uint32_t kind) : kind_(kind) {}

  std::uint32_t kind_;
  std::shared_ptr<const detail::MonoidText> text_;
  std::optional<Type> accumulator_;
  std::optional<Type> output_;
};

/// A monoid that adds, and an operator that multiplies.
class RIFFLE_API Semiring {
 public:
  /// `multiply` is text over `x0`, the left operand, and `x1`, the right. It may use the monoid's
  /// definitions, and have parameters.
  Semiring(Monoid add, Op multiply);

  /// Built-in semirings need no compiler on the CPU.
  static Semiring named(std::string_view name);
  static Semiring plus_times();
  static Semiring min_plus();
  static Semiring max_plus();
  /// Counts the pairs of operands, whatever their values.
  static Semiring plus_pair();
  static Semiring or_and();

  /// A copy that converts its operands to these scalar types before it multiplies them.
  [[nodiscard]] Semiring on(Type left, Type right) const;
  /// As Monoid's.
  [[nodiscard]] Semiring in(Type accumulator) const;
  [[nodiscard]] Semiring to(Type output) const;

 private:
  friend class detail::Algebra;
  friend struct detail::Access;
  Semiring(std::uint32_t monoid, std::uint32_t term) : add_(monoid), term_(term) {}

  Monoid add_;
  std::uint32_t term_;
  std::optional<Op> multiply_;
  std::optional<std::array<Type, 2>> operands_;
};

}  // namespace riffle
