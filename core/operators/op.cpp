#include "riffle/op.h"

#include <algorithm>
#include <charconv>

#include "core/access.h"
#include "core/fail.h"
#include "core/operators/op_shape.h"
#include "riffle/plugin.h"

namespace riffle {

using detail::Comparison;
using detail::OpShape;
using detail::refuse;

namespace {

constexpr std::size_t kMostTextBytes = std::size_t{1} << 20;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// 0 for "x", and N for "xN".
std::optional<std::size_t> column_named(std::string_view word) {
  if (word == "x") return 0;
  if (!word.starts_with('x') || (word.size() > 2 && word[1] == '0')) return std::nullopt;
  std::size_t column = 0;
  const auto [end, error] = std::from_chars(word.begin() + 1, word.end(), column);
  return error == std::errc{} && end == word.end() ? std::optional(column) : std::nullopt;
}

// The columns that the expression names, outside comments and other than as members.
std::vector<std::size_t> columns_read(std::string_view text) {
  std::vector<std::size_t> columns;
  const auto skip_past = [&](std::string_view end) {
    const std::size_t at = text.find(end, 2);
    text.remove_prefix(at == text.npos ? text.size() : at + end.size());
  };
  bool member = false;
  while (!text.empty()) {
    if (text.starts_with("//")) {
      skip_past("\n");
    } else if (text.starts_with("/*")) {
      skip_past("*/");
    } else {
      const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_word_letter));
      if (const auto column = column_named(word); column && !member) columns.push_back(*column);
      member = text.starts_with('.');
      text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
  }
  std::ranges::sort(columns);
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return columns;
}

Op compare(Comparison comparison, Value value) {
  OpShape shape;
  shape.kind =
      comparison == Comparison::not_equal ? RIFFLE_OPERATOR_OUTSIDE : RIFFLE_OPERATOR_INSIDE;
  shape.comparison = comparison;
  shape.reads = {0};
  return detail::Access::op(seal(std::move(shape)), {value});
}

void check_parameter_name(std::string_view name) {
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_word_letter)) {
    refuse("the parameter name '{}' is not a C++ identifier", name);
  }
  if (column_named(name)) refuse("the parameter name '{}' is a column's: choose another", name);
}

}  // namespace

void detail::check_text(const char* role, const char* example, std::string_view expression,
                        std::string_view definitions) {
  if (expression.size() + definitions.size() > kMostTextBytes) {
    refuse("{} has {} bytes with its definitions, and the limit is {}", role,
           expression.size() + definitions.size(), kMostTextBytes);
  }
  if (expression.find_first_not_of(" \t\r\n") == expression.npos) {
    refuse("{} is empty: give one such as \"{}\"", role, example);
  }
  if (expression.find('\0') != expression.npos || definitions.find('\0') != definitions.npos) {
    refuse("{} holds a NUL byte", role);
  }
}

std::shared_ptr<const OpShape> detail::seal(OpShape shape) {
  FingerprintBuilder fingerprint;
  fingerprint.add(shape.kind);
  fingerprint.add(shape.comparison ? 1 + static_cast<std::uint64_t>(*shape.comparison) : 0);
  fingerprint.add(shape.expression);
  fingerprint.add(shape.definitions);
  for (const OpShape::Parameter& parameter : shape.parameters) {
    fingerprint.add(parameter.name);
    fingerprint.add(static_cast<std::uint64_t>(parameter.scalar));
  }
  shape.fingerprint = fingerprint.finish();
  return std::make_shared<const OpShape>(std::move(shape));
}

Op::Op(std::string_view expression, std::string_view definitions) {
  detail::check_text("the operator's expression", "x < 0", expression, definitions);
  OpShape shape;
  shape.expression = expression;
  shape.definitions = definitions;
  shape.reads = columns_read(expression);
  shape_ = seal(std::move(shape));
}

Op Op::less(Value value) { return compare(Comparison::less, value); }
Op Op::less_equal(Value value) { return compare(Comparison::less_equal, value); }
Op Op::greater(Value value) { return compare(Comparison::greater, value); }
Op Op::greater_equal(Value value) { return compare(Comparison::greater_equal, value); }
Op Op::equal(Value value) { return compare(Comparison::equal, value); }
Op Op::not_equal(Value value) { return compare(Comparison::not_equal, value); }
Op Op::flags(const Buffer& flags) { return not_equal(0).on(flags); }

Op Op::with(std::string_view name, Value value) const {
  if (shape_->comparison) refuse("a built-in operator has no parameter '{}'", name);
  const auto& parameters = shape_->parameters;
  const auto slot = static_cast<std::size_t>(
      std::ranges::find(parameters, name, &OpShape::Parameter::name) - parameters.begin());
  Op op = *this;
  if (slot == parameters.size()) {
    check_parameter_name(name);
    if (slot == RIFFLE_MAX_PARAMETERS) {
      refuse("the parameter '{}' is one too many: the limit is {}", name, RIFFLE_MAX_PARAMETERS);
    }
    op.values_.push_back(value);
  } else {
    op.values_[slot] = value;
    if (parameters[slot].scalar == value.scalar()) return op;
  }
  OpShape shape = *shape_;
  shape.parameters.resize(op.values_.size());
  shape.parameters[slot] = {std::string(name), value.scalar()};
  op.shape_ = seal(std::move(shape));
  return op;
}

Op Op::on(Columns keys) const {
  if (keys.empty()) refuse("Op::on needs at least one key column");
  Op op = *this;
  op.keys_.assign(keys.begin(), keys.end());
  return op;
}

}  // namespace riffle
