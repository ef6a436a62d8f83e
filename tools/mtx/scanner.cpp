#include "tools/mtx/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <type_traits>

#include "riffle/error.h"

namespace riffle::cli {
namespace {

// Fortran writes 1.5D+03, and 1.5-100 when the exponent leaves no room for its letter.
std::optional<double> parse_real(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'D'; }, 'e');
  if (const std::size_t sign = text.find_last_not_of("0123456789");
      text.find('.') < sign && sign + 4 == text.size() && text.find_first_of("+-", 1) == sign &&
      text.find_first_of("eE") == std::string::npos) {
    text.insert(sign, 1, 'e');
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return {};
  // Out of range, strtod gives the infinity or the zero that SciPy reads.
  return error == std::errc{} ? value : std::strtod(text.c_str(), nullptr);
}

// MATLAB and numpy.savetxt write whole numbers as 1.2e+01.
template <class T>
std::optional<T> parse_whole(std::string_view text) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc{} && end == text.end()) return value;
  constexpr double kExact = 0x1p53;
  const double real = parse_real(std::string(text)).value_or(kExact);
  if (std::abs(real) >= kExact || real != std::trunc(real)) return {};
  if (std::is_unsigned_v<T> && real < 0) return {};
  return static_cast<T>(real);
}

}  // namespace

std::string quote_word(std::string_view word) {
  constexpr std::size_t kMostShown = 40;
  std::string text = "'";
  for (const unsigned char c : word.substr(0, kMostShown)) {
    text += c >= ' ' && c <= '~' ? fmt::format("{:c}", c) : fmt::format("\\x{:02x}", c);
  }
  return text + (word.size() > kMostShown ? "...'" : "'");
}

std::string_view Scanner::word() {
  skip_blanks();
  const char* const start = at_;
  at_ = std::find_if(at_, end_, is_space);
  return {start, at_};
}

template <class T>
T Scanner::unusual(const char* role) {
  if (!has_word()) refuse(fmt::format("{} is missing", role));
  const char* const start = at_;
  at_ = std::find_if(at_, end_, [](char c) { return is_space(c) || c == '%'; });
  const std::string_view written(start, at_);
  const bool plus = written.starts_with('+') && !written.starts_with("+-");
  const std::string_view text = written.substr(plus ? 1 : 0);
  const char* expected = "a number such as -1.5e3";
  if constexpr (std::is_integral_v<T>) {
    if (const auto value = parse_whole<T>(text)) return *value;
    expected = std::is_signed_v<T> ? "an integer of 64 bits" : "an unsigned integer of 64 bits";
  } else {
    if (const auto value = parse_real(std::string(text))) return *value;
  }
  refuse(fmt::format("{} is {}, not {}", role, quote_word(written), expected));
}

template std::int64_t Scanner::unusual(const char*);
template std::uint64_t Scanner::unusual(const char*);
template double Scanner::unusual(const char*);

void Scanner::refuse_extra(const char* fields) {
  refuse(fmt::format("{} follows {}, where the banner allows no more", quote_word(word()), fields));
}

void Scanner::refuse(std::string_view problem) const {
  throw Error(ErrorCode::bad_file, fmt::format("line {}: {}", line_, problem));
}

}  // namespace riffle::cli
