// A YAML file as a tree. It is built from yaml-cpp's events, because YAML::Load keeps the first of
// two equal keys, ignores merges, and lets aliases loop and multiply.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::detail {

inline constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20;
// With every alias written out, where a key or a value counts its length and one more.
inline constexpr std::size_t kMaxExpandedBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxConfigDepth = 32;

struct YamlNode {
  enum class Kind { empty, scalar, list, map };
  struct Child {
    std::string key;  // In lower case; empty in a list.
    int line = 0;
    const YamlNode* node = nullptr;
  };

  Kind kind = Kind::empty;
  std::string text = {};
  std::vector<Child> children = {};  // A map's keys are distinct, and its merges are done.
};

class Document {
 public:
  // Messages call the file `name`. Throws ErrorCode::bad_config.
  Document(const std::filesystem::path& file, const std::string& name);
  static Document from_text(std::string_view text, std::string name);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const YamlNode::Child& root() const { return root_; }
  std::string origin(int line) const;

 private:
  class Builder;
  struct Source {
    std::string text;
  };

  Document(Source source, std::string name);

  std::string name_;
  std::deque<YamlNode> nodes_{YamlNode{}};
  YamlNode::Child root_{"", 1, &nodes_.front()};
};

}  // namespace riffle::detail
