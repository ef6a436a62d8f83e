// A monoid and the term that it folds, with every type settled for one call. It borrows both.
#pragma once

#include "core/signature.h"
#include "riffle/algebra.h"
#include "riffle/plugin_algebra.h"

namespace riffle::detail {

class Algebra {
 public:
  // `given` is the type of the caller's output buffer, if there is one.
  // With no transform, the term is the one column's value.
  Algebra(const Monoid& monoid, const Op* transform, std::span<const Type> columns,
          std::optional<Type> given);
  Algebra(const Semiring& semiring, Type left, Type right, std::optional<Type> given);

  // The parts of a Recipe. `use` gets a signature with the keys and the algebra.
  void identify(FingerprintBuilder& fingerprint) const;
  Work work(Primitive primitive, std::int64_t rows) const;
  void with_abi(Primitive primitive, const Recipe::AbiUser& use) const;

  // For riffle_call::parameters.
  std::array<std::uint64_t, RIFFLE_MAX_PARAMETERS> parameters() const;

  PerColumn<std::size_t> reads;  // The columns that are its keys,
  PerColumn<Type> keys;          // and their types.
  Type accumulator;
  Type output;

 private:
  void settle_types(std::span<const Type> operands, std::optional<Type> given);
  Type usual_accumulator(std::span<const Type> operands) const;
  bool is_logical() const;
  std::string source() const;

  const Monoid& monoid_;
  const Op* text_;  // The term's, unless it is built in.
  std::uint32_t term_;
  std::optional<std::array<Type, 2>> operands_;  // A semiring's.
};

}  // namespace riffle::detail
