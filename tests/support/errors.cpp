#include "tests/support/errors.h"

namespace riffle::test {

testing::AssertionResult mentions(std::string_view text, Words words) {
  for (const std::string_view word : words) {
    if (text.find(word) == std::string_view::npos) {
      return testing::AssertionFailure() << "no \"" << word << "\" in: " << text;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult fails_with(ErrorCode code, Words words,
                                    const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code) return mentions(error.what(), words);
    if (error.code() == ErrorCode::unsupported) throw;
    return testing::AssertionFailure()
           << "error code " << static_cast<int>(error.code()) << ", not " << static_cast<int>(code)
           << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

std::string message_of(ErrorCode code, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code);
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace riffle::test
