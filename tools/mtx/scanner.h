#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace riffle::cli {

/// Takes words and numbers from the lines of a Matrix Market file. Errors are "line N: PROBLEM".
class Scanner {
 public:
  /// `text` is whole lines, of which the first has the number `line`.
  Scanner(std::string_view text, std::int64_t line)
      : at_(text.data()), end_(at_ + text.size()), line_(line) {}

  std::string_view rest() const { return {at_, end_}; }
  std::int64_t line() const { return line_; }

  /// Passes blank lines and comments. Returns whether a line is left.
  bool find_data() {
    while (!has_word()) {
      if (at_ == end_) return false;
      skip_line();
    }
    return true;
  }

  /// Empty at the end of the line.
  std::string_view word();

  /// T is int64, uint64 or double. `role` names the number in an error.
  template <class T>
  T number(const char* role) {
    skip_blanks();
    T value{};
    const auto [end, error] = std::from_chars(at_, end_, value);
    if (error != std::errc{} || (end != end_ && !is_space(*end))) return unusual<T>(role);
    at_ = end;
    return value;
  }

  /// Refuses more than a comment after the `fields` that the line should have.
  void end_line(const char* fields) {
    if (has_word()) refuse_extra(fields);
    skip_line();
  }

  void skip_line() {
    while (at_ != end_ && *at_ != '\n') ++at_;
    if (at_ != end_) ++at_;
    ++line_;
  }

  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  void skip_blanks() {
    while (at_ != end_ && *at_ != '\n' && is_space(*at_)) ++at_;
  }

  bool has_word() {
    skip_blanks();
    return at_ != end_ && *at_ != '\n' && *at_ != '%';
  }

  // The spellings that from_chars lacks.
  template <class T>
  T unusual(const char* role);
  [[noreturn]] void refuse_extra(const char* fields);

  const char* at_;
  const char* end_;
  std::int64_t line_;
};

/// The start of a file's word in quotes, safe for a terminal.
std::string quote_word(std::string_view word);

}  // namespace riffle::cli
