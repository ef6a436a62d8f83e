#include "core/config/field.h"

#include <fmt/format.h>

#include <array>

namespace riffle::detail {
namespace {

std::string describe(YamlNode::Kind kind) {
  static constexpr std::array kNames{"empty", "a single value", "a list",
                                     "a map of keys to values"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace

Field::Field(const Document& document, std::string_view key)
    : document_(&document), node_(document.root().node), key_(key), line_(document.root().line) {}

Text Field::text() const {
  if (!is_scalar()) refuse_kind(YamlNode::Kind::scalar);
  return {node_->text, origin()};
}

std::int64_t Field::integer(std::int64_t min, std::int64_t max) const {
  return parse_integer(text(), key_, min, max);
}

std::vector<Field> Field::items() const {
  return is_scalar() ? std::vector{*this} : children(YamlNode::Kind::list);
}

std::vector<Field> Field::some_items() const {
  std::vector<Field> all = items();
  if (all.empty())
    refuse_at(origin(), fmt::format("{} is empty; give a value, or remove it", key_));
  return all;
}

std::vector<Field> Field::entries() const { return children(YamlNode::Kind::map); }

void Field::allow_only(const std::vector<std::string_view>& keys) const {
  for (const Field& entry : entries()) {
    parse_word({std::string(entry.key_), entry.origin()}, "key", keys);
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  for (const Field& entry : entries()) {
    if (entry.key_ == key) return entry;
  }
  return std::nullopt;
}

Field Field::require(std::string_view key) const {
  if (const auto entry = find(key)) return *entry;
  refuse_at(origin(), fmt::format("{} needs the key {}", key_, in_quotes(key)));
}

std::vector<Field> Field::children(YamlNode::Kind kind) const {
  if (!empty() && node_->kind != kind) refuse_kind(kind);
  std::vector<Field> fields;
  fields.reserve(node_->children.size());
  for (const YamlNode::Child& child : node_->children) {
    Field& field = fields.emplace_back(*this);
    field.node_ = child.node;
    field.line_ = child.line;
    if (kind == YamlNode::Kind::map) field.key_ = child.key;
  }
  return fields;
}

void Field::refuse_kind(YamlNode::Kind expected) const {
  refuse_at(origin(), fmt::format("{} is {}, and must be {}", key_,
                                  is_scalar() ? in_quotes(node_->text) : describe(node_->kind),
                                  describe(expected)));
}

}  // namespace riffle::detail
