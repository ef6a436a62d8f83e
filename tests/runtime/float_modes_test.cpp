// The CPU's results do not depend on the caller's floating-point mode, nor change it.
#ifdef __x86_64__
#include <pmmintrin.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "tests/runtime/sandbox.h"

namespace riffle::test {
namespace {

// What linking with -ffast-math sets, and rounding towards zero.
class OddMode {
 public:
  OddMode() { _mm_setcsr(own_ | kBits); }
  ~OddMode() { _mm_setcsr(own_); }

  static bool is_set() { return (_mm_getcsr() & kBits) == kBits; }

 private:
  static constexpr unsigned kBits =
      _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON | _MM_ROUND_TOWARD_ZERO;
  unsigned own_ = _mm_getcsr();
};

// The parameter is the number of threads. The floats are the first subnormals, in order, so every
// expected value follows from their bits.
class FloatModes : public Sandbox, public testing::WithParamInterface<int> {
 protected:
  static constexpr std::int64_t kRows = 10'000;

  FloatModes() {
    std::vector<std::uint32_t> bits(kRows);
    std::iota(bits.begin(), bits.end(), 0);
    floats = stream.upload(bits).as(Scalar::float32);
  }

  static float subnormal(std::uint32_t bits) { return std::bit_cast<float>(bits); }

  std::int64_t counted(const Buffer& items, const Op& op) const {
    return stream.read(count(stream, items, op, options));
  }
  std::vector<std::int64_t> sizes(const Buckets& buckets) const {
    return stream.download<std::int64_t>(histogram(stream, floats, buckets, options));
  }

  Stream stream = runtime().device("cpu").stream();
  Options options{.tuning = {{"threads", std::to_string(GetParam())}, {"block_bytes", "8192"}}};
  Buffer floats;
};

TEST_P(FloatModes, PredicatesSeeSubnormals) {
  const OddMode mode;
  EXPECT_EQ(counted(floats, Op::greater(0)), kRows - 1);
  EXPECT_EQ(counted(floats, Op("x < limit").with("limit", subnormal(77))), 77);
  // Half of the least subnormal is a tie, which goes to zero. Half of three goes up to two.
  EXPECT_EQ(counted(floats, Op("x * 0.5f < limit").with("limit", subnormal(2))), 3);
  EXPECT_TRUE(OddMode::is_set());
}

TEST_P(FloatModes, BuiltInBoundsMayBeSubnormal) {
  const OddMode mode;
  EXPECT_EQ(counted(floats, Op::less(subnormal(77))), 77);
  EXPECT_TRUE(OddMode::is_set());
}

TEST_P(FloatModes, BucketFunctionsSeeSubnormals) {
  const std::vector<std::int64_t> hashed = sizes(Buckets::hash(16));
  EXPECT_LT(std::ranges::max(hashed), kRows / 8);

  const OddMode mode;
  EXPECT_EQ(sizes(Buckets::hash(16)), hashed);
  const Buffer splitters = stream.upload(std::vector{subnormal(10), subnormal(300)});
  EXPECT_EQ(sizes(Buckets::splitters(stream, splitters)),
            (std::vector<std::int64_t>{10, 290, kRows - 300}));
  EXPECT_TRUE(OddMode::is_set());
}

TEST_P(FloatModes, TextSeesEveryHalf) {
  std::vector<std::uint16_t> bits(1 << 16);
  std::iota(bits.begin(), bits.end(), 0);
  const Buffer halves = stream.upload(bits).as(Scalar::float16);

  const OddMode mode;
  EXPECT_EQ(counted(halves, Op("x > 0 && x < 0x1p-14f")), 1023);
  EXPECT_EQ(counted(halves.slice(1, 1000), Op("x > 0x1p-24f")), 999);
  EXPECT_EQ(counted(halves, Op("x != x")), 2 * 1023);
}

INSTANTIATE_TEST_SUITE_P(Threads, FloatModes, testing::Values(1, 3));

}  // namespace
}  // namespace riffle::test
#endif
