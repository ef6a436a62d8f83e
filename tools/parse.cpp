#include "tools/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "riffle/buckets.h"

namespace riffle::cli {
namespace {

template <class T>
T parse_number(std::string_view text) {
  const bool plus = text.starts_with('+') && !text.starts_with("+-");
  const char* last = text.data() + text.size();
  T number{};
  const auto [end, error] = std::from_chars(text.data() + (plus ? 1 : 0), last, number);
  if (error != std::errc{} || end != last) {
    using Limits = std::numeric_limits<T>;
    refuse_text(text, fmt::format("a decimal number that fits {} ({} to {})", Type::of<T>().name(),
                                  +Limits::lowest(), +Limits::max()));
  }
  return number;
}

Scalar parse_scalar(std::string_view text) {
  std::vector<std::string> names;
  for (unsigned i = 0; i <= static_cast<unsigned>(Scalar::float64); ++i) {
    names.push_back(Type(static_cast<Scalar>(i)).name());
  }
  return static_cast<Scalar>(
      parse_choice(text, std::vector<std::string_view>(names.begin(), names.end())));
}

// `text` as the one of the types that `scalar` stands for.
template <class T, class... Others>
Value parse_as(Scalar scalar, std::string_view text) {
  if (Type::of<T>() == scalar) return parse_number<T>(text);
  if constexpr (sizeof...(Others) > 0) {
    return parse_as<Others...>(scalar, text);
  } else {
    refuse_text(Type(scalar).name(), "a type for a parameter; use float32");
  }
}

Value parse_value(Scalar scalar, std::string_view text) {
  constexpr std::array<std::string_view, 4> kBooleans{"false", "true", "0", "1"};
  if (scalar == Scalar::boolean) return parse_choice(text, kBooleans) % 2 == 1;
  return parse_as<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                  std::uint32_t, std::int64_t, std::uint64_t, float, double>(scalar, text);
}

Value parse_untyped_value(std::string_view text) {
  if (text.find_first_not_of("+-0123456789") != std::string_view::npos) {
    return parse_number<double>(text);
  }
  if (text.starts_with('-')) return parse_number<std::int64_t>(text);
  const auto number = parse_number<std::uint64_t>(text);
  return std::in_range<std::int64_t>(number) ? Value(static_cast<std::int64_t>(number)) : number;
}

}  // namespace

void refuse_text(std::string_view text, std::string_view expected) {
  throw Error(ErrorCode::invalid_argument, fmt::format("'{}' is not {}", text, expected));
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) refuse_text(text, fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

std::int64_t parse_count(std::string_view text) {
  if (text.starts_with('-')) refuse_text(text, "a count from 0 up");
  return parse_number<std::int64_t>(text);
}

std::int64_t parse_buckets(std::string_view text) {
  const auto count = parse_number<std::int64_t>(text);
  if (count < 1 || count > Buckets::kMaxCount) {
    refuse_text(text, fmt::format("a number of buckets from 1 to {}", Buckets::kMaxCount));
  }
  return count;
}

Type parse_type(std::string_view text) {
  const std::size_t open = text.find('[');
  if (open == std::string_view::npos || !text.ends_with(']')) return parse_scalar(text);
  return Type::row(parse_scalar(text.substr(0, open)),
                   parse_count(text.substr(open + 1, text.size() - open - 2)));
}

std::vector<Type> parse_types(std::string_view text) {
  std::vector<Type> types;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    types.push_back(parse_type(text.substr(start, end - start)));
    start = end + 1;
  }
  return types;
}

std::pair<std::string, std::string> parse_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size()) {
    refuse_text(text, "of the form NAME=VALUE");
  }
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::pair<std::string, Value> parse_parameter(std::string_view text) {
  const auto [name, value] = parse_assignment(text);
  const std::size_t colon = name.find(':');
  if (colon == std::string::npos) return {name, parse_untyped_value(value)};
  return {name.substr(0, colon), parse_value(parse_scalar(name.substr(colon + 1)), value)};
}

}  // namespace riffle::cli
