#include "core/algebra/algebra.h"

#include "core/access.h"
#include "core/algebra/monoid_text.h"
#include "core/fail.h"

namespace riffle::detail {
namespace {

bool is_float(Scalar scalar) { return scalar >= Scalar::float16; }

bool is_unsigned(Scalar scalar) {
  using enum Scalar;
  return scalar == uint8 || scalar == uint16 || scalar == uint32 || scalar == uint64;
}

}  // namespace

Algebra::Algebra(const Monoid& monoid, const Op* transform, std::span<const Type> columns,
                 std::optional<Type> given)
    : monoid_(monoid),
      text_(transform),
      term_(transform != nullptr ? RIFFLE_TERM_TEXT : RIFFLE_TERM_VALUE) {
  if (columns.empty()) refuse("the input needs at least one column");
  if (transform == nullptr) {
    if (columns.size() > 1) {
      refuse("the input has {} columns: give one, or a transform that joins them", columns.size());
    }
    reads = {0};
  } else {
    const OpShape& shape = Access::shape(*transform);
    if (shape.comparison || !Access::keys(*transform).empty()) {
      refuse("a transform must be text over the input's columns, such as \"x * x\"");
    }
    reads.assign(shape.reads.begin(), shape.reads.end());
  }
  for (const std::size_t column : reads) {
    if (column >= columns.size()) {
      refuse("the transform reads x{}, but the last column is x{}", column, columns.size() - 1);
    }
    keys.push_back(columns[column]);
  }
  settle_types({keys.data(), keys.size()}, given);
}

Algebra::Algebra(const Semiring& semiring, Type left, Type right, std::optional<Type> given)
    : reads{0, 1},
      keys{left, right},
      monoid_(semiring.add_),
      text_(semiring.multiply_ ? &*semiring.multiply_ : nullptr),
      term_(semiring.term_),
      operands_(semiring.operands_.value_or(std::array{left, right})) {
  if (semiring.operands_ && (left.is_record() || right.is_record())) {
    refuse("only scalars can be converted to operand types, not {} and {}", left.name(),
           right.name());
  }
  settle_types(*operands_, given);
}

void Algebra::settle_types(std::span<const Type> operands, std::optional<Type> given) {
  accumulator = monoid_.accumulator_.value_or(usual_accumulator(operands));
  if (accumulator.bytes() > RIFFLE_MAX_ACCUMULATOR_BYTES) {
    refuse("an accumulator of {} has {} bytes, and the limit is {}: fold its parts one by one",
           accumulator.name(), accumulator.bytes(), RIFFLE_MAX_ACCUMULATOR_BYTES);
  }
  for (const Type type : operands) {
    const bool whole = term_ == RIFFLE_TERM_VALUE && accumulator.is_record();
    if (whole ? !type.is_record() || type.bytes() != accumulator.bytes()
              : type.is_record() && text_ == nullptr && term_ != RIFFLE_TERM_PAIR) {
      refuse("items of {} cannot be accumulated in {}: give operator text that converts them",
             type.name(), accumulator.name());
    }
  }
  if (given && monoid_.output_ && *given != *monoid_.output_) {
    refuse("the output has the type {}, but the monoid names {}", given->name(),
           monoid_.output_->name());
  }
  output = given.value_or(monoid_.output_.value_or(accumulator));
  if (accumulator.is_record() ? !output.is_record() || output.bytes() != accumulator.bytes()
                              : output.is_record()) {
    refuse("an accumulator of {} cannot be stored in an output of {}", accumulator.name(),
           output.name());
  }
  if (is_logical()) accumulator = Scalar::boolean;  // Any other would hold only 0 and 1.
}

bool Algebra::is_logical() const {
  return monoid_.kind_ == RIFFLE_MONOID_AND || monoid_.kind_ == RIFFLE_MONOID_OR;
}

// One that loses nothing of the operands, and leaves room for a sum.
Type Algebra::usual_accumulator(std::span<const Type> operands) const {
  const std::uint32_t kind = monoid_.kind_;
  if (is_logical()) return Scalar::boolean;
  if (term_ == RIFFLE_TERM_PAIR || operands.empty()) return Scalar::int64;
  const Type first = operands[0];
  const auto all = [&](auto holds) { return std::ranges::all_of(operands, holds); };
  const bool alike = all([&](Type type) { return type == first; });
  if (monoid_.text_ && first.is_record() && alike) return first;
  if (!all([](Type type) { return !is_float(type.scalar()); })) {
    const bool narrow =
        all([](Type type) { return type.alignment() < 4 || type.scalar() == Scalar::float32; });
    return narrow ? Scalar::float32 : Scalar::float64;
  }
  const bool picks = (kind == RIFFLE_MONOID_MIN || kind == RIFFLE_MONOID_MAX) && text_ == nullptr;
  if (alike && picks && !first.is_record()) return first;
  // Text may give a negative number, and an int64 holds any narrower operand too.
  const bool has_uint64 = std::ranges::count(operands, Type(Scalar::uint64)) != 0;
  const bool natural = all([&](Type type) {
    if (type == Scalar::boolean) return has_uint64;
    return is_unsigned(type.scalar()) && (text_ == nullptr || type.alignment() == 8);
  });
  return natural ? Scalar::uint64 : Scalar::int64;
}

void Algebra::identify(FingerprintBuilder& fingerprint) const {
  fingerprint.add(std::uint64_t{monoid_.kind_} << 32 | term_ << 1 |
                  (monoid_.accumulator_ ? 1U : 0U));
  if (monoid_.text_) fingerprint.add(monoid_.text_->fingerprint);
  if (text_ != nullptr) fingerprint.add(Access::shape(*text_).fingerprint);
  for (const Type type : keys) fingerprint.add(type);
  if (operands_) {
    for (const Type type : *operands_) fingerprint.add(type);
  }
  fingerprint.add(accumulator);
  fingerprint.add(output);
}

Work Algebra::work(Primitive primitive, std::int64_t rows) const {
  Work work{.primitive = primitive, .items = rows};
  for (const Type type : keys) work.add_column(type);
  if (primitive == Primitive::inclusive_scan || primitive == Primitive::exclusive_scan) {
    work.add_column(output);
  }
  work.item_bytes = std::max<std::int64_t>(work.item_bytes, 1);
  return work;
}

void Algebra::with_abi(Primitive primitive, const Recipe::AbiUser& use) const {
  const std::string text = source();
  const std::size_t count = text_ != nullptr ? Access::values(*text_).size() : 0;
  const riffle_operator op{sizeof op, RIFFLE_OPERATOR_TEXT, static_cast<std::uint32_t>(count),
                           text.c_str()};
  riffle_algebra algebra{sizeof algebra,        monoid_.kind_,   term_, {},
                         abi_type(accumulator), abi_type(output)};
  if (operands_) std::ranges::transform(*operands_, algebra.operands, abi_type);
  std::vector<riffle_type> types;
  std::ranges::transform(keys, std::back_inserter(types), abi_type);
  const std::vector<std::int32_t> no_columns(keys.size(), -1);

  riffle_signature signature = abi_signature(primitive, op);
  signature.key_count = static_cast<std::uint32_t>(keys.size());
  signature.key_types = types.data();
  signature.key_columns = no_columns.data();
  signature.algebra = &algebra;
  use(signature);
}

std::array<std::uint64_t, RIFFLE_MAX_PARAMETERS> Algebra::parameters() const {
  std::array<std::uint64_t, RIFFLE_MAX_PARAMETERS> slots{};
  if (text_ != nullptr) std::ranges::transform(Access::values(*text_), slots.begin(), &Value::bits);
  return slots;
}

}  // namespace riffle::detail
