// Expectations about riffle::Error.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string_view>

#include "riffle/error.h"

namespace riffle::test {

using Words = std::initializer_list<std::string_view>;

testing::AssertionResult mentions(std::string_view text, Words words);

// Whether `action` throws `code` with all of `words` in the message. An ErrorCode::unsupported that
// was not asked for passes through.
testing::AssertionResult fails_with(ErrorCode code, Words words,
                                    const std::function<void()>& action);

// The message of the Error that `action` must throw, with `code`.
std::string message_of(ErrorCode code, const std::function<void()>& action);

}  // namespace riffle::test

#define EXPECT_ERROR(code, statement, ...)                                         \
  EXPECT_TRUE(::riffle::test::fails_with(::riffle::ErrorCode::code, {__VA_ARGS__}, \
                                         [&] { static_cast<void>(statement); }))
#define EXPECT_REFUSED(statement, ...) EXPECT_ERROR(invalid_argument, statement, __VA_ARGS__)
