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
constexpr std::array kMonoids{"algebra::Plus", "algebra::Times", "algebra::Min", "algebra::Max",
                              "algebra::And",  "algebra::Or",    "TextMonoid"};
constexpr std::array kTerms{
    "x",
    "algebra::multiply(to_term(x0), to_term(x1))",
    "Monoid::extend(to_term(x0), to_term(x1))",
    "1",
    "x0 != 0 && x1 != 0",
};

// The core chooses an accumulator from the columns, before the compiler knows the types that text
// gives. Where the caller named none, these refuse a value of the type T that it would spoil.
constexpr std::string_view kKeepsFractions = R"(
  static_assert(kFloating<Accumulator> || !kFloating<T>, "the text gives a floating-point number and the inputs are integers: name the accumulator's type with the method .in");)";
constexpr std::string_view kKeepsIntegers = R"(
  static_assert(!kFloating<Accumulator> || kFloating<T> || (sizeof(Accumulator) == 8 && sizeof(T) < 8), "the text gives an integer, which the inputs' floating-point type would round: name the accumulator's type with the method .in");)";
constexpr std::string_view kKeepsOrder = R"(
  static_assert(kFloating<Accumulator> || kFloating<T> || (algebra::kSigned<T> ? algebra::kSigned<Accumulator> : sizeof(T) < 8 || !algebra::kSigned<Accumulator>), "the text gives an integer that may not fit the inputs' signed or unsigned 64 bits: name the accumulator's type with the method .in");)";

// The text stays outside the struct, whose members would hide the user's own `combine` or
// `identity`.
std::string monoid_source(const MonoidText& text, bool record, std::string_view checks) {
  return fmt::format(R"(namespace text {{
#line 1 "monoid definitions"
{}

#line 1 "generated"
RIFFLE_INLINE auto riffle_identity() {{ return (
#line 1 "identity"
{}
  ); }}
template <class RiffleValue>
RIFFLE_INLINE auto riffle_combine([[maybe_unused]] const RiffleValue& a,
                                  [[maybe_unused]] const RiffleValue& b) {{ return (
#line 1 "monoid"
{}
  ); }}
#line 1 "generated"
}}
static_assert({} || !__is_class(decltype(text::riffle_identity())), "the identity is a struct and the inputs are not: name the accumulator's type with the method .in");
struct TextMonoid : algebra::Converting {{
  template <class Accumulator, class T>
  static RIFFLE_INLINE Accumulator held(const T& value) {{
    if constexpr (__is_class(Accumulator)) {{
      return static_cast<Accumulator>(value);
    }} else {{
      return fit<Accumulator>(value);
    }}
  }}
  template <class Accumulator>
  static RIFFLE_INLINE Accumulator identity() {{ return held<Accumulator>(text::riffle_identity()); }}
  template <class Accumulator>
  static RIFFLE_INLINE Accumulator combine(const Accumulator& a, const Accumulator& b) {{
    using T = decltype(text::riffle_combine(a, b));{}
    return held<Accumulator, T>(text::riffle_combine(a, b));
  }}
}};
)",
                     text.definitions, text.identity, text.combine, record, checks);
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
  const bool guessed = !record && !monoid_.accumulator_ && !is_logical();
  std::string checks;
  if (guessed && text_ != nullptr) {
    const bool wraps = monoid_.kind_ == RIFFLE_MONOID_PLUS || monoid_.kind_ == RIFFLE_MONOID_TIMES;
    checks = fmt::format("{}{}{}", kKeepsFractions, kKeepsIntegers, wraps ? "" : kKeepsOrder);
  }
  const std::string to_term =
      record ? "return value;" : checks + "\n  return Monoid::fit<Accumulator>(value);";
  const std::string frame =
      fmt::format(kFrame, fmt::arg("monoid", kMonoids.at(monoid_.kind_)),
                  fmt::arg("accumulator",
                           record ? "decltype(text::riffle_identity())" : value_type(accumulator)),
                  fmt::arg("output", stored_type(output)), fmt::arg("commutes", own == nullptr),
                  fmt::arg("bytes", accumulator.bytes()), fmt::arg("to_term", to_term));
  const std::string library = fmt::format(
      "{}namespace riffle_op {{\n{}{}}}\n", kAlgebraPrelude,
      own != nullptr ? monoid_source(*own, record, guessed ? kKeepsFractions : "") : "", frame);
  return text_source(
      shape, {keys.data(), keys.size()},
      {.result = "to_term",
       .library = library,
       .operands = operands_ ? std::span<const Type>(*operands_) : std::span<const Type>()});
}

}  // namespace riffle::detail
