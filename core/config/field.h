// Typed reading of a document.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/document.h"
#include "core/config/scalar.h"

namespace riffle::detail {

// A value with its key and line. Asking for a type that it does not have throws
// ErrorCode::bad_config. A key with nothing after it serves as an empty list or map.
class Field {
 public:
  // The whole of `document`, which must outlive every Field taken from it.
  explicit Field(const Document& document, std::string_view key = "the file");

  // A list's items go by the list's key.
  std::string_view key() const { return key_; }
  std::string origin() const { return document_->origin(line_); }
  bool empty() const { return node_->kind == YamlNode::Kind::empty; }
  bool is_scalar() const { return node_->kind == YamlNode::Kind::scalar; }

  Text text() const;
  std::int64_t integer(std::int64_t min, std::int64_t max = kUnlimited) const;

  // A single word or number serves as a list of one.
  std::vector<Field> items() const;
  std::vector<Field> some_items() const;  // At least one.

  std::vector<Field> entries() const;
  void allow_only(const std::vector<std::string_view>& keys) const;
  std::optional<Field> find(std::string_view key) const;
  Field require(std::string_view key) const;

 private:
  std::vector<Field> children(YamlNode::Kind kind) const;
  [[noreturn]] void refuse_kind(YamlNode::Kind expected) const;

  const Document* document_;
  const YamlNode* node_;
  std::string_view key_;
  int line_;
};

}  // namespace riffle::detail
