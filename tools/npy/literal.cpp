#include "tools/npy/literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "riffle/error.h"

namespace riffle::cli {
namespace {

constexpr int kMaxDepth = 64;

class Parser {
 public:
  explicit Parser(std::string_view text) : size_(text.size()), rest_(text) {}

  Literal whole() {
    Literal result = value(0);
    skip_space();
    if (!rest_.empty()) fail("the end of the header");
    return result;
  }

 private:
  using Kind = Literal::Kind;

  Literal value(int depth) {
    if (depth > kMaxDepth) {
      throw Error(ErrorCode::bad_file,
                  fmt::format("the header nests deeper than the limit of {}", kMaxDepth));
    }
    skip_space();
    const std::string_view start = rest_;
    Literal result;
    if (take("{")) {
      result = sequence(Kind::dict, "}", depth);
    } else if (take("[")) {
      result = sequence(Kind::list, "]", depth);
    } else if (take("(")) {
      result = sequence(Kind::tuple, ")", depth);
    } else if (take("True")) {
      result.kind = Kind::boolean;
      result.integer = 1;
    } else if (take("False")) {
      result.kind = Kind::boolean;
    } else if (take("'") || take("u'")) {
      result.string = until_quote('\'');
    } else if (take("\"") || take("u\"")) {
      result.string = until_quote('"');
    } else {
      result.kind = Kind::integer;
      result.integer = integer();
    }
    result.source = start.substr(0, start.size() - rest_.size());
    return result;
  }

  Literal sequence(Kind kind, std::string_view close, int depth) {
    Literal result;
    result.kind = kind;
    while (!take(close)) {
      result.items.push_back(value(depth + 1));
      if (kind == Kind::dict) {
        if (!take(":")) fail("':'");
        result.items.push_back(value(depth + 1));
      }
      if (take(close)) break;
      if (!take(",")) fail(fmt::format("',' or '{}'", close));
    }
    return result;
  }

  std::string_view until_quote(char quote) {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) fail("a string that ends");
    const std::string_view string = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return string;
  }

  std::int64_t integer() {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc{} || number < 0) fail("a value (numbers run from 0 to 2^63 - 1)");
    rest_.remove_prefix(end - rest_.data());
    take("L");  // Python 2's suffix.
    return number;
  }

  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw Error(ErrorCode::bad_file, fmt::format("the header is damaged: expected {} at byte {}",
                                                 expected, size_ - rest_.size()));
  }

  std::size_t size_;
  std::string_view rest_;
};

}  // namespace

Literal parse_literal(std::string_view text) { return Parser(text).whole(); }

}  // namespace riffle::cli
