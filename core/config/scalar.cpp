#include "core/config/scalar.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <vector>

#include "riffle/error.h"

namespace riffle::detail {
namespace {

constexpr std::size_t kLongestShown = 64;

// Letters to insert, drop, replace, or swap with their neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (from[i - 1] != to[j - 1])});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

void refuse_at(std::string_view origin, std::string_view problem) {
  throw Error(ErrorCode::bad_config, fmt::format("{}: {}", origin, problem));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  // Not std::tolower, which follows the application's locale.
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string in_quotes(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, kLongestShown),
                     text.size() > kLongestShown ? "..." : "");
}

std::string suggest(std::string_view word, Words known) {
  if (known.empty()) return "there are none to choose from";
  const std::string start = lower_case(word.substr(0, kLongestShown));
  const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view candidate) {
    return edit_distance(start, candidate.substr(0, kLongestShown));
  });
  return fmt::format("the nearest is {} (allowed: {})", in_quotes(nearest), fmt::join(known, ", "));
}

std::size_t parse_word(const Text& text, std::string_view name, Words known) {
  const auto found = std::ranges::find(known, lower_case(text.value), lower_case);
  if (found == known.end()) {
    refuse_at(text.origin, fmt::format("unknown {} {}; {}", name, in_quotes(text.value),
                                       suggest(text.value, known)));
  }
  return found - known.begin();
}

std::int64_t parse_integer(const Text& text, std::string_view name, std::int64_t min,
                           std::int64_t max) {
  const auto expect = [&](std::string_view expected) {
    refuse_at(text.origin,
              fmt::format("{} is {}, and must be {}", name, in_quotes(text.value), expected));
  };
  std::string_view digits = text.value;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    expect("a whole number in plain decimal digits");
  }
  if (digits.size() > 1 && digits.front() == '0') {
    expect("written with no leading zero, which some YAML readers take for octal");
  }
  std::int64_t value = 0;
  const auto parsed =
      std::from_chars(digits.data() - negative, digits.data() + digits.size(), value);
  if (parsed.ec != std::errc() || value < min || value > max) {
    expect(fmt::format("from {} to {}", min, max));
  }
  return value;
}

bool parse_flag(const Text& text, std::string_view name) {
  static constexpr std::array<std::string_view, 8> kOffThenOn{"false", "true", "0",   "1",
                                                              "no",    "yes",  "off", "on"};
  return parse_word(text, fmt::format("{} value", name), kOffThenOn) % 2 == 1;
}

}  // namespace riffle::detail
