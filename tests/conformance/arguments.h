// What the tests of refusals share.
#pragma once

#include "tests/conformance/suite.h"
#include "tests/support/guarded.h"

namespace riffle::test {

inline constexpr std::int64_t kRows = 100;

// Sound arguments, for a test to spoil one at a time. None of them may be written.
struct Arguments {
  explicit Arguments(const Context& context) : stream(context.stream) {}
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments() {
    for (const Guarded& guard : guards) EXPECT_TRUE(guard.written_within(stream, 0));
  }

  Buffer make(Type type, std::int64_t rows = kRows) {
    return guards.emplace_back(stream, type, rows).buffer();
  }

  Stream stream;
  std::vector<Guarded> guards;
  Op op = Op::greater(1);
  Buffer input = make(Scalar::uint32);
  Buffer output = make(Scalar::uint32);
  Buffer spare = make(Scalar::uint32);
  Buffer offsets = make(Scalar::int64, 3);
  Buffer count = make(Scalar::int64, 1);
};

}  // namespace riffle::test
