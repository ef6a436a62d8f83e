// An Algebra as the source that plugin_algebra.h describes.
#include <fmt/format.h>

#include "core/access.h"
#include "core/algebra/algebra.h"
#include "core/algebra/monoid_text.h"
#include "core/operators/source.h"

namespace riffle::detail {
namespace {

constexpr const char* kAlgebraPrelude = "#line 1 \"core/algebra/prelude.h\"\n"
#include "core/algebra/prelude.h.inc"
    ;

// In the order of the ABI's numbers.
constexpr std::array kMonoids{"algebra::Plus",     "algebra::Times", "algebra::Min",
                              "algebra::Max",      "algebra::And",   "algebra::Or",
                              "text::RiffleMonoid"};
constexpr std::array kTerms{
    "x",
    "algebra::multiply(to_term(x0), to_term(x1))",
    "Monoid::extend(to_term(x0), to_term(x1))",
    "1",
    "x0 != 0 && x1 != 0",
};

std::string monoid_source(const MonoidText& text) {
  return fmt::format(R"(namespace text {{
#line 1 "monoid definitions"
{}

#line 1 "generated"
struct RiffleMonoid : algebra::Converting {{
  static RIFFLE_INLINE auto riffle_identity() {{ return (
#line 1 "identity"
{}
  ); }}
  template <class RiffleValue>
  static RIFFLE_INLINE RiffleValue identity() {{ return static_cast<RiffleValue>(riffle_identity()); }}
  template <class RiffleValue>
  static RIFFLE_INLINE RiffleValue combine([[maybe_unused]] const RiffleValue& a,
                                           [[maybe_unused]] const RiffleValue& b) {{ return (
#line 1 "monoid"
{}
  ); }}
}};
}}
)",
                     text.definitions, text.identity, text.combine);
}

constexpr std::string_view kFrame = R"(#line 1 "generated"
using Monoid = {monoid};
using Accumulator = {accumulator};
using Output = {output};
constexpr bool kCommutes = {commutes};
static_assert(sizeof(Accumulator) == {bytes}, "the identity's struct must have the accumulator's size, {bytes}");
static_assert(alignof(Accumulator) <= 16, "an accumulator may be aligned to at most 16 bytes");
RIFFLE_INLINE Accumulator identity() {{ return Monoid::identity<Accumulator>(); }}
RIFFLE_INLINE Accumulator combine(const Accumulator& a, const Accumulator& b) {{
  return Monoid::combine<Accumulator>(a, b);
}}
RIFFLE_INLINE Output finish(const Accumulator& a) {{ return algebra::stored_as<Output, Monoid>(a); }}
template <class T>
RIFFLE_INLINE Accumulator to_term(const T& value) {{
  {to_term}
}}
)";

// An accumulator that the caller did not name must not drop a fraction silently.
constexpr const char* kKeepsFractions =
    "static_assert(kFloating<Accumulator> || !kFloating<T>, \"the term is a floating-point number "
    "and the inputs are integers: name the accumulator's type with `in`\");\n";

}  // namespace

std::string Algebra::source() const {
  const MonoidText* const own = monoid_.text_.get();
  OpShape shape;
  if (text_ != nullptr) {
    shape = Access::shape(*text_);
  } else {
    shape.expression = kTerms.at(term_);
  }
  shape.reads.assign(reads.begin(), reads.end());
  if (own != nullptr && shape.definitions == own->definitions) shape.definitions.clear();

  const bool record = accumulator.is_record();
  const std::string to_term =
      record ? "return value;"
             : fmt::format("{}return Monoid::fit<Accumulator>(value);",
                           monoid_.accumulator_ || is_logical() ? "" : kKeepsFractions);
  const std::string frame =
      fmt::format(kFrame, fmt::arg("monoid", kMonoids.at(monoid_.kind_)),
                  fmt::arg("accumulator", record ? "decltype(Monoid::riffle_identity())"
                                                 : value_type(accumulator)),
                  fmt::arg("output", stored_type(output)), fmt::arg("commutes", own == nullptr),
                  fmt::arg("bytes", accumulator.bytes()), fmt::arg("to_term", to_term));
  const std::string library = fmt::format("{}namespace riffle_op {{\n{}{}}}\n", kAlgebraPrelude,
                                          own != nullptr ? monoid_source(*own) : "", frame);
  return text_source(
      shape, {keys.data(), keys.size()},
      {.result = "to_term",
       .library = library,
       .operands = operands_ ? std::span<const Type>(*operands_) : std::span<const Type>()});
}

}  // namespace riffle::detail
