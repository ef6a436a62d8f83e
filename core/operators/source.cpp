#include "core/operators/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace riffle::detail {
namespace {

constexpr std::string_view kPrelude =
#include "core/operators/prelude.h.inc"
    ;

OpShape as_text(Comparison comparison, Scalar key) {
  OpShape shape;
  shape.expression = bounds_test(comparison, key);
  shape.parameters = {{"low", bound_type(key)}, {"high", bound_type(key)}};
  shape.reads = {0};
  return shape;
}

}  // namespace

std::string stored_type(Type type) {
  constexpr std::array kNames{"Bool",     "int8_t",   "uint8_t", "int16_t",  "uint16_t",
                              "int32_t",  "uint32_t", "int64_t", "uint64_t", "Half",
                              "BFloat16", "float",    "double"};
  const char* scalar = kNames.at(static_cast<std::size_t>(type.scalar()));
  return type.is_record() ? fmt::format("Record<{}, {}>", scalar, type.length()) : scalar;
}

std::string value_type(Type type) {
  if (type == Scalar::boolean) return "bool";
  if (type == Scalar::float16 || type == Scalar::bfloat16) return "float";
  return type.is_record() ? fmt::format("::riffle_op::{}&", stored_type(type)) : stored_type(type);
}

std::string text_source(const OpShape& shape, std::span<const Type> keys, const Framing& framing) {
  std::string fields;
  std::string aliases;
  std::string key_defaults;  // `evaluate` takes a key as it is stored, or already as its value.
  std::string key_arguments;
  std::vector<std::string> key_types;
  std::vector<std::string> names;   // What the expression may name,
  std::vector<std::string> values;  // and what `evaluate` passes for each.
  const auto bind = [&](Type type, std::string_view name, std::string value) {
    names.push_back(fmt::format("[[maybe_unused]] const {} {}", value_type(type), name));
    values.push_back(std::move(value));
  };
  for (std::size_t slot = 0; slot < shape.parameters.size(); ++slot) {
    const auto& [name, scalar] = shape.parameters[slot];
    fields += fmt::format("  alignas(8) {} slot{};\n", value_type(scalar), slot);
    bind(scalar, name, fmt::format("parameters.slot{}", slot));
  }
  for (std::size_t key = 0; key < keys.size(); ++key) {
    key_types.push_back(fmt::format("Key{}", key));
    aliases += fmt::format("using Key{} = {};\n", key, stored_type(keys[key]));
    key_defaults += fmt::format(", class Given{0} = Key{0}", key);
    key_arguments += fmt::format(", const Given{0}& key{0}", key);
    const Type seen = framing.operands.empty() ? keys[key] : framing.operands[key];
    const std::string value = seen == keys[key] ? fmt::format("value_of(key{})", key)
                                                : fmt::format("algebra::operand<{}, Monoid>(key{})",
                                                              stored_type(seen), key);
    bind(seen, fmt::format("x{}", shape.reads[key]), value);
    if (shape.reads[key] == 0) bind(seen, "x", value);
  }
  return fmt::format(
      R"(#line 1 "core/operators/prelude.h"
{prelude}{library}
namespace riffle_op {{
struct Parameters {{
{fields}}};
{aliases}using Keys = List<{key_types}>;
namespace text {{
#line 1 "definitions"
{definitions}

#line 1 "generated"
RIFFLE_INLINE auto riffle_expression({names}) {{
  return (
#line 1 "operator"
{expression}
  );
}}
#line 5 "generated"
}}
template <class = void{key_defaults}>
RIFFLE_INLINE auto evaluate([[maybe_unused]] const Parameters& parameters{key_arguments}) {{
  return {convert}(text::riffle_expression({values}));
}}
}}
)",
      fmt::arg("prelude", kPrelude), fmt::arg("library", framing.library),
      fmt::arg("convert", framing.result), fmt::arg("fields", fields), fmt::arg("aliases", aliases),
      fmt::arg("key_defaults", key_defaults),
      fmt::arg("key_types", fmt::format("{}", fmt::join(key_types, ", "))),
      fmt::arg("definitions", shape.definitions),
      fmt::arg("names", fmt::format("{}", fmt::join(names, ", "))),
      fmt::arg("expression", shape.expression), fmt::arg("key_arguments", key_arguments),
      fmt::arg("values", fmt::format("{}", fmt::join(values, ", "))));
}

std::string operator_source(const OpShape& shape, std::span<const Type> keys, bool predicate) {
  const Framing framing{predicate ? "static_cast<bool>" : "to_id"};
  if (!shape.comparison) return text_source(shape, keys, framing);
  return text_source(as_text(*shape.comparison, keys[0].scalar()), keys, framing);
}

}  // namespace riffle::detail
