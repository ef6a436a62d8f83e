// Types, buffers and operators, apart from any primitive.
#include <limits>

#include "tests/runtime/sandbox.h"

namespace riffle::test {
namespace {

constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();

TEST(Types, DescribeCppTypes) {
  enum class Colour : std::int16_t {};
  struct Pair {
    double value;
    std::int32_t index;
  };
  EXPECT_EQ(Type::of<const bool>().name(), "bool");
  EXPECT_EQ(Type::of<signed char>().name(), "int8");
  EXPECT_EQ(Type::of<unsigned short>().name(), "uint16");
  EXPECT_EQ(Type::of<long long>().name(), "int64");
  EXPECT_EQ(Type::of<Half>().name(), "float16");
  EXPECT_EQ(Type::of<BFloat16>().name(), "bfloat16");
  EXPECT_EQ(Type::of<Colour>().name(), "int16");
  EXPECT_EQ((Type::of<std::array<std::array<float, 3>, 2>>().name()), "float32[6]");
  EXPECT_EQ(Type::of<Pair>().bytes(), sizeof(Pair));
  EXPECT_EQ(Type::of<Pair>().alignment(), alignof(Pair));
  EXPECT_EQ(Type::record(64, 32).bytes(), 64);
  EXPECT_NE(Type::row(Scalar::int8, 1), Type(Scalar::int8));
}

TEST(Types, RefuseImpossibleRecords) {
  EXPECT_EQ(Type::record(Type::kMaxBytes).bytes(), Type::kMaxBytes);
  EXPECT_REFUSED(Type::record(Type::kMaxBytes + 1), std::to_string(Type::kMaxBytes));
  EXPECT_REFUSED(Type::record(0), "record");
  EXPECT_REFUSED(Type::record(12, 8), "alignment", "12");
  EXPECT_REFUSED(Type::record(12, 3), "alignment");
  EXPECT_REFUSED(Type::record(12, 0), "alignment");
  EXPECT_REFUSED(Type::row(Scalar::float64, 0), "record");
  EXPECT_REFUSED(Type::row(Scalar::float64, (std::size_t{1} << 61) + 1), "record");
}

class Buffers : public Sandbox {
 protected:
  Device toy() {
    install("toy", "toy");
    return runtime_for("toy").device();
  }

  const Device device = toy();
  const Stream stream = device.stream();
  const Buffer items = stream.upload(std::vector<std::uint16_t>{1, 2, 3, 4, 5});
};

TEST_F(Buffers, ShareMemoryWithTheirSlices) {
  stream.fill(items.slice(1, 3).as(Scalar::uint8).slice(2, 4), 0);
  EXPECT_EQ(stream.download<std::uint16_t>(items), (std::vector<std::uint16_t>{1, 2, 0, 0, 5}));
  EXPECT_EQ(items.slice(5, 0).size(), 0);
}

TEST_F(Buffers, RefuseSlicesOutsideThem) {
  EXPECT_REFUSED(items.slice(3, 3), "slice", "5");
  EXPECT_REFUSED(items.slice(6, 0), "slice");
  EXPECT_REFUSED(items.slice(-1, 1), "slice");
  EXPECT_REFUSED(items.slice(1, -1), "slice");
  EXPECT_REFUSED(items.slice(1, kMost), "slice");
}

TEST_F(Buffers, RefuseTypesThatDoNotFit) {
  EXPECT_REFUSED(items.as(Scalar::uint32), "10 bytes", "uint32");
  EXPECT_REFUSED(items.slice(1, 2).as(Scalar::uint32), "aligned");
  EXPECT_REFUSED(stream.download<std::int16_t>(items), "uint16");
  EXPECT_REFUSED(stream.read<std::uint16_t>(items), "5");
}

TEST_F(Buffers, RefuseImpossibleCounts) {
  EXPECT_REFUSED(stream.allocate<float>(-1), "-1");
  EXPECT_REFUSED(stream.allocate<double>(kMost / 4), "float64");
  EXPECT_REFUSED(device.view(items.data(), Scalar::uint16, -1), "-1");
}

TEST_F(Buffers, ViewTheCallersMemory) {
  std::array<int, 3> host{1, 2, 3};
  stream.fill(device.view(host.data(), 2), 0);
  EXPECT_EQ(host, (std::array{0, 0, 3}));
  EXPECT_EQ(device.view(static_cast<int*>(nullptr), 0).size(), 0);
  EXPECT_REFUSED(device.view(static_cast<int*>(nullptr), 1), "null");
  EXPECT_REFUSED(device.view(items.slice(1, 2).data(), Scalar::int32, 1), "aligned");
}

TEST_F(Buffers, AreCopiedOnlyToTheirLike) {
  EXPECT_REFUSED(stream.copy(items, stream.allocate<std::uint16_t>(4)), "4", "5");
  EXPECT_REFUSED(stream.copy(items, stream.allocate<std::int16_t>(5)), "type");
  EXPECT_REFUSED(stream.copy(items.slice(0, 3), items.slice(2, 3)), "overlap");
  EXPECT_REFUSED(stream.copy(items, Buffer()), "target");
  EXPECT_REFUSED(stream.upload(nullptr, items), "null");
}

TEST(Operators, RefuseTextThatIsNone) {
  EXPECT_REFUSED(Op(" \n"), "empty");
  EXPECT_REFUSED(Op(std::string_view("x\0 < 1", 6)), "NUL");
  EXPECT_REFUSED(Op(std::string(1 << 24, 'x')), "limit");
  EXPECT_REFUSED(Op("x").on(Columns()), "key");
}

TEST(Operators, RefuseNamesThatNoParameterCanHave) {
  for (const char* name : {"", "2nd", "a b", "a;int b", "x", "x12"}) {
    EXPECT_REFUSED(Op("x").with(name, 1), "parameter", name);
  }
  EXPECT_REFUSED(Op::less(1).with("limit", 2), "built-in", "limit");
}

TEST(Operators, TakeUpTo32Parameters) {
  Op op("x");
  for (int index = 0; index < 32; ++index) op = op.with("p" + std::to_string(index), index);
  EXPECT_NO_THROW(static_cast<void>(op.with("p7", 0.5)));
  EXPECT_REFUSED(op.with("more", 0), "more", "32");
}

}  // namespace
}  // namespace riffle::test
