// The CPU on a machine with no C++ compiler.
#include "tests/runtime/sandbox.h"

namespace riffle::test {
namespace {

class NoCompiler : public Sandbox {
 protected:
  void expect_built_ins_alone(Words advice) {
    const Stream stream = runtime().device("cpu").stream();
    const Buffer items = stream.upload(std::vector<float>{5, -2, 7, 0, -9});
    EXPECT_TRUE(
        fails_with(ErrorCode::compile_failed, advice, [&] { count(stream, items, Op("x < 0")); }));

    const Buffer flags = stream.upload(std::vector<std::uint8_t>{0, 1, 0, 0, 1});
    for (const Op& op : {Op::less(0), Op::flags(flags)}) {
      EXPECT_EQ(stream.download<float>(partition(stream, items, op).columns.at(0)),
                (std::vector<float>{-2, -9, 5, 7, 0}));
    }
    EXPECT_EQ(stream.read<std::int16_t>(
                  dot(stream, items, flags, Semiring::min_plus().to(Scalar::int16))),
              -8);
    EXPECT_EQ(stream.download<std::uint64_t>(exclusive_scan(stream, flags, Monoid::plus())),
              (std::vector<std::uint64_t>{0, 0, 1, 1, 1}));
  }
};

TEST_F(NoCompiler, OnThePath) {
  const ScopedVariable named("RIFFLE_CXX", std::nullopt);
  const ScopedVariable path("PATH", root.string());
  expect_built_ins_alone({"install", "g++"});
}

TEST_F(NoCompiler, WhereTheVariablePoints) {
  const ScopedVariable named("RIFFLE_CXX", (root / "no-such-compiler").string());
  expect_built_ins_alone({"RIFFLE_CXX", "no-such-compiler"});
}

}  // namespace
}  // namespace riffle::test
