#include "core/loops/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <regex>

#include "core/operators/source.h"

namespace riffle::detail {
namespace {

constexpr const char* kPreludes =
    "#line 1 \"core/operators/prelude.h\"\n"
#include "core/operators/prelude.h.inc"
    "#line 1 \"core/algebra/prelude.h\"\n"
#include "core/algebra/prelude.h.inc"
    "#line 1 \"core/loops/prelude.h\"\n"
#include "core/loops/prelude.h.inc"
    ;

// In full, since the user's names may hide the short ones.
std::string item_type(Type type) {
  const std::string stored = stored_type(type.scalar());
  const std::string value = value_type(type.scalar());
  std::string item = type.scalar() >= Scalar::float32 ? stored : "::riffle_op::" + stored;
  if (stored != value) item = fmt::format("::riffle_op::loops::Item<{}, {}>", item, value);
  if (!type.is_record()) return item;
  return fmt::format("::riffle_op::loops::Row<{}, {}>", item, type.length());
}

std::string type_of(const Declaration& argument) {
  if (argument.kind == Declaration::Kind::number) {
    return argument.type == Scalar::boolean ? "bool" : item_type(argument.type);
  }
  // Nothing that is written overlaps anything else.
  return fmt::format("{}{}* __restrict__",
                     argument.kind == Declaration::Kind::read_only ? "const " : "",
                     item_type(argument.type));
}

std::string ragged_extent(std::size_t at, const Extent& tiles,
                          std::span<const Declaration> arguments) {
  const auto slot =
      std::ranges::find(arguments, tiles.argument, &Declaration::name) - arguments.begin();
  const std::string whole = tiles.argument.empty() ? std::to_string(tiles.constant)
                                                   : fmt::format("parameters.slot{}", slot);
  // A GPU saves instructions where the compiler sees that the result has 32 bits.
  return fmt::format(
      R"(RIFFLE_INLINE int64_t extent{0}([[maybe_unused]] const Parameters& parameters, int64_t tile) {{
  return static_cast<{1}>(min(static_cast<int64_t>({2}) - tile * {3}LL, {3}LL));
}}
)",
      at, tiles.tile <= INT32_MAX ? "uint32_t" : "int64_t", whole, tiles.tile);
}

// A body is two functions: one in the user's terms, and the plugin's way to it.
class BodyWriter {
 public:
  BodyWriter(const NestShape& nest, std::size_t at, std::span<const Declaration> arguments)
      : at_(at), text_(nest.nodes[at].text) {
    for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
      bind(fmt::format("{} const {}", type_of(arguments[slot]), arguments[slot].name),
           fmt::format("parameters.slot{}", slot));
    }
    for (const std::size_t loop : nest.nodes[at].outer) add_loop(nest.nodes[loop], loop);
  }

  // The compiler's messages call the text `file`.
  std::string source(const std::string& file) const {
    // The loop that `continue` needs would take a stray `break` too, and go on with the next
    // iteration. A copy with no loop round it has the compiler refuse that.
    std::string check;
    if (text_.find("break") != std::string::npos) {
      check = fmt::format(
          "[[maybe_unused]] inline void riffle_check{}({}) {{{{\n#line 1 \"{}\"\n{}\n}}}}\n", at_,
          fmt::join(names_, ", "), file, without_continue(text_));
    }
    return fmt::format(R"(#line 1 "the names of arguments, loops and shared arrays"
namespace text {{
RIFFLE_INLINE void riffle_body{at}({names}) {{ do {{
#line 1 "{file}"
{text}

}} while (false); }}
{check}#line 1 "generated"
}}
RIFFLE_INLINE void body{at}([[maybe_unused]] const Parameters& parameters{inputs}) {{
{guards}  text::riffle_body{at}({values});
}}
)",
                       fmt::arg("at", at_), fmt::arg("file", file), fmt::arg("text", text_),
                       fmt::arg("names", fmt::format("{}", fmt::join(names_, ", "))),
                       fmt::arg("values", fmt::format("{}", fmt::join(values_, ", "))),
                       fmt::arg("check", check), fmt::arg("guards", guards_),
                       fmt::arg("inputs", inputs_));
  }

 private:
  static std::string without_continue(const std::string& text) {
    return std::regex_replace(text, std::regex(R"(\bcontinue\b)"), "(void)0 ");
  }

  void bind(const std::string& declaration, std::string value) {
    names_.push_back("[[maybe_unused]] " + declaration);
    values_.push_back(std::move(value));
  }

  void add_loop(const NestShape::Node& loop, std::size_t number) {
    inputs_ += fmt::format(", int64_t index{}", number);
    bind("const long long " + loop.name, fmt::format("index{}", number));
    if (loop.tile_loop) {
      guards_ += fmt::format("  if (index{0} >= extent{0}(parameters, index{1})) return;\n", number,
                             *loop.tile_loop);
    }
    if (!loop.shared.empty()) inputs_ += fmt::format(", void* shared{}", number);
    std::int64_t offset = 0;
    for (const SharedArray& array : loop.shared) {
      const std::string type = item_type(array.type);
      std::string shape;
      for (const std::int64_t length : array.shape) shape += fmt::format("[{}]", length);
      bind(fmt::format("{} (&{}){}", type, array.name, shape),
           fmt::format("*reinterpret_cast<{} (*){}>(static_cast<char*>(shared{}) + {})", type,
                       shape, number, offset));
      offset += shared_bytes(array);
    }
  }

  std::size_t at_;
  const std::string& text_;
  std::vector<std::string> names_;   // What the text may name,
  std::vector<std::string> values_;  // and what is passed for each.
  std::string inputs_;               // What the plugin passes after the parameters.
  std::string guards_;               // Skip what lies past the end of a ragged tile.
};

}  // namespace

std::string nest_source(const NestShape& nest, std::span<const Declaration> arguments) {
  std::string fields;
  for (std::size_t slot = 0; slot < slot_count(arguments.size()); ++slot) {
    fields += fmt::format("  alignas(8) {} slot{};\n",
                          arguments.empty() ? "char" : type_of(arguments[slot]), slot);
  }
  std::string bodies;
  std::map<std::string, int> seen;
  for (std::size_t at = 0; at < nest.nodes.size(); ++at) {
    if (const auto& tiles = nest.nodes[at].tile_loop) {
      bodies += ragged_extent(at, nest.nodes[*tiles].extent, arguments);
    }
    if (!nest.nodes[at].is_body()) continue;
    std::string file = fmt::format("{}.{}", nest.name, nest.nodes[at - 1].name);
    if (const int count = ++seen[file]; count > 1) file += fmt::format(".{}", count);
    bodies += BodyWriter(nest, at, arguments).source(file);
  }
  return fmt::format(R"({}#line 1 "generated"
namespace riffle_op {{
struct Parameters {{
{}}};
namespace text {{
#line 1 "definitions"
{}

#line 1 "generated"
}}
{}}}
)",
                     kPreludes, fields, nest.definitions, bodies);
}

}  // namespace riffle::detail
