// Bad arguments are refused by name, before anything is written.
#include "tests/conformance/arguments.h"

#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

CONFORMANCE_TEST(arguments, of_the_wrong_length) {
  Arguments a(context);
  const Buffer shorter = a.make(Scalar::uint32, kRows - 1);
  EXPECT_REFUSED(partition(a.stream, {a.input, shorter}, a.op), "input", "99", "100");
  EXPECT_REFUSED(select(a.stream, a.input, a.op.on(shorter)), "99", "100");
  EXPECT_REFUSED(select(a.stream, a.input, Op::flags(shorter)), "99", "100");
  EXPECT_REFUSED(partition_into(a.stream, a.input, a.op, shorter, a.offsets), "output", "99");
  EXPECT_REFUSED(partition_into(a.stream, a.input, a.op, a.output, a.count), "offsets");
  EXPECT_REFUSED(partition_copy_into(a.stream, a.input, a.op, a.output.slice(0, 50),
                                     a.spare.slice(0, 49), a.count),
                 "selected", "rejected");
  EXPECT_REFUSED(count_into(a.stream, a.input, a.op, a.count.slice(0, 0)), "count");
}

CONFORMANCE_TEST(arguments, of_the_wrong_type) {
  Arguments a(context);
  const Buffer floats = a.make(Scalar::float32);
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, floats, a.count), "output", "float32",
                 "uint32");
  EXPECT_REFUSED(partition_copy_into(a.stream, a.input, a.op, a.output, floats, a.count),
                 "rejected", "float32");
  EXPECT_REFUSED(select_indices_into(a.stream, a.input, a.op, a.output, a.count), "indices",
                 "int64");
  EXPECT_REFUSED(count_into(a.stream, a.input, a.op, a.count.as(Scalar::float64)), "count",
                 "int64");
  EXPECT_REFUSED(count(a.stream, a.make(Type::record(3)), a.op), "uint8[3]");
}

CONFORMANCE_TEST(arguments, that_are_missing) {
  Arguments a(context);
  EXPECT_REFUSED(partition(a.stream, Columns(), a.op), "column");
  EXPECT_REFUSED(partition(a.stream, Buffer(), a.op), "input");
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, Buffer(), a.count), "output");
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, a.output, Buffer()), "count");
  EXPECT_REFUSED(select_into(a.stream, {a.input, a.spare}, a.op, a.output, a.count), "output");
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, {a.output, a.spare}, a.count), "output");
  EXPECT_REFUSED(count(a.stream, a.input, Op("x0 < x1")), "x1");
}

CONFORMANCE_TEST(arguments, with_an_order_that_the_primitive_lacks) {
  Arguments a(context);
  for (const Order order : {Order::unordered, Order::reversed}) {
    EXPECT_REFUSED(select(a.stream, a.input, a.op, {.order = order}), "order");
    EXPECT_REFUSED(partition_copy(a.stream, a.input, a.op, {.order = order}), "order");
  }
}

CONFORMANCE_TEST(arguments, that_overlap) {
  Arguments a(context);
  const Buffer wide = a.make(Scalar::uint32, 2 * kRows);
  const Buffer front = wide.slice(0, kRows);
  const Buffer back = wide.slice(kRows - 1, kRows);
  const Buffer word = front.slice(2, 2).as(Scalar::int64);
  EXPECT_REFUSED(partition_into(a.stream, a.input, a.op, a.input, a.offsets), "overlap", "output",
                 "input");
  EXPECT_REFUSED(select_into(a.stream, front, a.op, back, a.count), "overlap");
  EXPECT_REFUSED(select_into(a.stream, back, a.op, front, a.count), "overlap");
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op.on(front), back, a.count), "overlap");
  EXPECT_REFUSED(select_into(a.stream, {a.input, a.spare}, a.op, {front, back}, a.count),
                 "overlap");
  EXPECT_REFUSED(select_into(a.stream, {a.input, front}, a.op, {back, a.output}, a.count),
                 "overlap");
  EXPECT_REFUSED(partition_copy_into(a.stream, a.input, a.op, front, back, a.count), "overlap",
                 "selected", "rejected");
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, front, word), "overlap", "count");
  EXPECT_REFUSED(count_into(a.stream, front, a.op, word), "overlap", "count");

  const Buffer roomy = a.make(Scalar::uint32, 1 << 16);
  EXPECT_REFUSED(partition(a.stream, roomy.slice(0, kRows), a.op, {.scratch = roomy}), "overlap",
                 "scratch");
}

CONFORMANCE_TEST(arguments, may_touch_and_inputs_may_overlap) {
  const Stream& stream = context.stream;
  const Buffer all = stream.upload(std::vector<std::uint32_t>{5, 0, 7, 1, 0, 0, 0, 0});
  const Buffer input = all.slice(0, 4);
  partition_into(stream, input, Op::less(2).on(input), all.slice(4, 4),
                 stream.allocate<std::int64_t>(3));
  EXPECT_EQ(stream.download<std::uint32_t>(all),
            (std::vector<std::uint32_t>{5, 0, 7, 1, 0, 1, 5, 7}));
  EXPECT_EQ(stream.read(count(stream, {input, all.slice(1, 4)}, Op::less(2))), 2);
}

CONFORMANCE_TEST(arguments, that_are_const_cannot_be_outputs) {
  Arguments a(context);
  const auto read_only = [&](const Buffer& buffer) {
    return context.device.view(static_cast<const void*>(buffer.data()), buffer.type(),
                               buffer.size());
  };
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, read_only(a.output), a.count), "output",
                 "const");
  EXPECT_REFUSED(count_into(a.stream, a.input, a.op, read_only(a.count)), "count", "const");
  EXPECT_REFUSED(a.stream.fill(read_only(a.output).slice(1, 2), 0), "const");
  EXPECT_REFUSED(a.stream.copy(a.input, read_only(a.output)), "const");
  EXPECT_EQ(a.stream.read(count(a.stream, read_only(a.input), a.op)), kRows);
}

CONFORMANCE_TEST(arguments, with_too_little_scratch) {
  Arguments a(context);
  const Buffer input = a.make(Scalar::uint32, many_rows());
  const auto needed = static_cast<std::int64_t>(
      scratch_bytes(context.device, Primitive::partition, shape_of(input), a.op));
  if (needed == 0) GTEST_SKIP() << "this call needs no scratch";
  EXPECT_REFUSED(partition(a.stream, input, a.op, {.scratch = a.make(Scalar::uint8, needed - 1)}),
                 "scratch", std::to_string(needed));
}

CONFORMANCE_TEST(arguments, on_another_device) {
  const std::string& id = context.device.info().id;
  std::vector<Device> others = settings().devices;
  if (!context.device.info().host_memory) others.push_back(Runtime().device("cpu"));
  std::erase(others, context.device);
  if (others.empty()) GTEST_SKIP() << id << " is the only device";

  Arguments a(context);
  const Stream other = others.front().stream();
  const Buffer foreign = other.allocate<std::uint32_t>(kRows);
  EXPECT_REFUSED(count(a.stream, foreign, a.op), "input", id, others.front().info().id);
  EXPECT_REFUSED(select(a.stream, a.input, Op::flags(foreign)), id);
  EXPECT_REFUSED(select_into(a.stream, a.input, a.op, foreign, a.count), "output", id);
  EXPECT_REFUSED(count_into(a.stream, a.input, a.op, other.allocate<std::int64_t>(1)), "count", id);
  EXPECT_REFUSED(count(a.stream, a.input, a.op, {.scratch = foreign}), "scratch", id);
}

// Some GPUs reach pageable memory. On the others, a view of it must not get as far as a kernel.
CONFORMANCE_TEST(arguments, in_host_memory_work_or_are_refused) {
  const std::vector<std::uint32_t> host{5, 0, 7, 1, 9};
  Buffer view;
  try {
    view = context.device.view(host.data(), std::ssize(host));
  } catch (const Error& error) {
    EXPECT_FALSE(context.device.info().host_memory) << error.what();
    EXPECT_EQ(error.code(), ErrorCode::invalid_argument) << error.what();
    return;
  }
  EXPECT_EQ(context.stream.read(count(context.stream, view, Op::greater(1))), 3);
}

}  // namespace
}  // namespace riffle::test
