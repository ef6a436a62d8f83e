#include "tools/nest_flags.h"

#include <fmt/format.h>

#include <optional>

#include "tools/parse.h"

namespace riffle::cli {
namespace {

// Cuts `text` at the first `mark`, and returns what followed that.
std::optional<std::string_view> cut(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == text.npos) return std::nullopt;
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

// The latest loop of this name, or with no name the latest of all.
Loop* find_loop(std::vector<Loop>& loops, std::string_view name) {
  Loop* latest = nullptr;
  for (Loop& loop : loops) {
    if (name.empty() || loop.name == name) latest = &loop;
    if (Loop* inner = find_loop(loop.inner, name)) latest = inner;
  }
  return latest;
}

Loop& require_loop(std::vector<Loop>& loops, std::string_view name) {
  Loop* loop = find_loop(loops, name);
  if (loop == nullptr) refuse_text(name, "the name of an earlier --loop");
  return *loop;
}

Extent parse_extent(std::string_view text) {
  if (text.starts_with('%')) return tile_of(std::string(text.substr(1)));
  const auto tile = cut(text, '/');
  const bool is_number = text.find_first_of("+-0123456789") == 0 || text.empty();
  return tiles(is_number ? Extent(parse_count(text)) : Extent(std::string(text)),
               tile ? parse_count(*tile) : 1);
}

void fill_bodies(Loop& loop, std::span<const std::string>& bodies) {
  for (Loop& inner : loop.inner) fill_bodies(inner, bodies);
  if (!loop.inner.empty()) return;
  loop.body = bodies.empty() ? ";" : bodies[0];
  bodies = bodies.subspan(bodies.empty() ? 0 : 1);
}

}  // namespace

void NestFlags::add_loop(std::string_view text) {
  const auto [path, value] = parse_assignment(text);
  std::string_view outer = path;
  const auto inner = cut(outer, '/');
  std::string_view extent = value;
  const auto schedule = cut(extent, ':');
  Loop loop(std::string(inner.value_or(outer)), parse_extent(extent),
            Schedule::from_yaml(schedule.value_or("")), "");
  if (outermost.empty() && !inner) return outermost.push_back(std::move(loop));
  require_loop(outermost, inner ? outer : "").inner.push_back(std::move(loop));
}

void NestFlags::add_shared(std::string_view text) {
  std::string_view loop = text;
  std::string_view array = cut(loop, '/').value_or("");
  auto type = cut(array, ':');
  if (!type) refuse_text(text, "of the form LOOP/NAME:TYPE[LENGTH]...");
  std::vector<std::int64_t> shape;
  for (auto rest = cut(*type, '['); rest;) {
    std::string_view length = *rest;
    rest = cut(length, '[');
    if (cut(length, ']') != "") refuse_text(text, "of the form LOOP/NAME:TYPE[LENGTH]...");
    shape.push_back(parse_count(length));
  }
  require_loop(outermost, loop).shared.push_back({std::string(array), parse_type(*type), shape});
}

void NestFlags::add_buffer(std::string_view text) {
  std::string_view buffer = text;
  const auto type = cut(buffer, ':');
  if (!type) refuse_text(text, "of the form NAME:TYPE");
  buffers.emplace_back(buffer, parse_type(*type));
}

LoopNest NestFlags::nest() const {
  Loop loop = outermost.at(0);
  std::span<const std::string> left = bodies;
  fill_bodies(loop, left);
  if (!left.empty()) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("there are {} --body flags, and {} innermost loops", bodies.size(),
                            bodies.size() - left.size()));
  }
  return {name, loop};
}

}  // namespace riffle::cli
