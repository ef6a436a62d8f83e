// Queues, threads, events and repetition.
#include <deque>
#include <future>
#include <map>

#include "tests/conformance/call.h"

namespace riffle::test {
namespace {

void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::future<void>> threads(count);
  for (int index = 0; index < count; ++index) {
    threads[index] = std::async(std::launch::async, body, index);
  }
  for (auto& thread : threads) thread.get();
}

// A plugin that leaves some out is still tested with the others.
std::vector<Variant> supported_variants(Context& context) {
  const Problem problem = make_problem(plain_table(), 1, context.random);
  std::vector<Variant> variants;
  for (const Variant& variant : kVariants) {
    if_supported([&] {
      Call(context.stream, variant, problem).run();
      variants.push_back(variant);
    });
  }
  return variants;
}

CONFORMANCE_TEST(streams, many_at_once) {
  const std::vector<Variant> variants = supported_variants(context);
  if (variants.empty()) return;
  const Problem problem = make_problem(plain_table(), scaled(12'007, 600'011), context.random);
  std::deque<Call> calls;
  for (int index = 0; index < scaled(7, 21); ++index) {
    calls.emplace_back(context.device.stream(), variants.at(index % variants.size()), problem);
  }
  for (int round = 0; round < scaled(2, 10); ++round) {
    for (Call& call : calls) call.run();
  }
  for (const Call& call : calls) call.verify();
}

void check_threads(Context& context, const std::function<Stream()>& stream_for_thread) {
  const std::vector<Variant> variants = supported_variants(context);
  if (variants.empty()) return;
  const std::uint64_t seed = context.random();
  on_threads(scaled(3, 8), [&](int thread) {
    Random random(seed + thread);
    const Stream stream = stream_for_thread();
    for (int round = 0; round < scaled(7, 21); ++round) {
      const Problem problem =
          make_problem(plain_table(), draw(random, 0, scaled(9000, 200'000)), random);
      Call call(stream, variants.at((thread + round) % variants.size()), problem,
                {.outputs = Outputs::allocated});
      call.run();
      call.verify();
    }
  });
}

CONFORMANCE_TEST(threads, each_with_a_stream) {
  check_threads(context, [&] { return context.device.stream(); });
}

CONFORMANCE_TEST(threads, that_share_a_stream) {
  check_threads(context, [&] { return context.stream; });
}

CONFORMANCE_TEST(streams, wait_for_each_others_events) {
  const Stream& producer = context.stream;
  const Stream consumer = context.device.stream();
  const Problem problem = make_problem(plain_table(), many_rows(), context.random);
  const Buffer source = upload(producer, problem.columns.front());
  const Buffer relay = producer.allocate(source.type(), source.size());
  const Buffer total = consumer.allocate<std::int64_t>(1);
  count_into(consumer, source, problem.op, total);
  consumer.synchronize();

  // The producer has a long queue before the copy that the consumer needs.
  const Event start = producer.record();
  for (int round = 0; round < scaled(3, 300); ++round) producer.fill(relay, 0);
  producer.copy(source, relay);
  const Event copied = producer.record();
  consumer.wait(copied);
  consumer.fill(total, 0);
  count_into(consumer, relay, problem.op, total);
  EXPECT_EQ(consumer.read(total), std::ranges::count(problem.selected, 1));
  copied.synchronize();
  EXPECT_GE(copied.seconds_since(start), 0);
}

CONFORMANCE_TEST(streams, keep_dropped_buffers_until_their_work_is_done) {
  const Stream& stream = context.stream;
  const Problem problem = make_problem(plain_table(), scaled(9001, 600'011), context.random);
  Buffer column = upload(stream, problem.columns.front());
  // A stable partition of a partitioned column changes nothing.
  column = partition(stream, column, problem.op).columns.front();
  const Table expected{download(stream, column)};
  const Stream other = context.device.stream();
  for (int round = 0; round < scaled(4, 50); ++round) {
    column = partition(stream, column, problem.op).columns.front();
    other.fill(other.allocate(column.type(), column.size()), 0xff);
    stream.fill(stream.allocate(column.type(), column.size()), 0xff);
  }
  EXPECT_TRUE(same_rows({download(stream, column)}, expected));
}

CONFORMANCE_TEST(streams, may_be_the_callers_own) {
  const Stream borrowed = context.device.stream(context.stream.native());
  EXPECT_EQ(borrowed.native(), context.stream.native());
  EXPECT_TRUE(borrowed.device() == context.device);
  const Problem problem = make_problem(plain_table(), 9001, context.random);
  for (const Stream& stream : {borrowed, context.stream, borrowed}) check(stream, kSelect, problem);
}

VARIANT_TEST(repetition, gives_the_same_result) {
  const Problem problem = make_problem(plain_table(), scaled(9001, 20'011), context.random);
  Call call(context.stream, variant, problem);
  for (int round = 0; round < scaled(10, 1000) && !testing::Test::HasFailure(); ++round) {
    call.erase();
    call.run();
    call.verify();
  }
}

// A GPU tags its tile states with a generation that wraps after about 2^15 calls. Ever shorter
// calls leave 16 successive generations behind in states that the small calls never reach, and a
// large call comes back to them when its own generation equals one of those.
CONFORMANCE_TEST_FROM(normal, repetition, outlasts_the_generation_tag) {
  constexpr std::int64_t kCalls = 70'000;
  constexpr std::int64_t kSteps = 16;
  constexpr std::int64_t kPeriod = (1 << 15) + kSteps / 2;
  const Stream& stream = context.stream;
  const Column keys = random_column(Scalar::uint32, 20'011, context.random);
  const Buffer input = upload(stream, keys);
  const Buffer output = stream.allocate(keys.type, keys.rows());
  const Buffer counts = stream.upload(Rows(kCalls, -1));

  std::map<std::uint32_t, Rows> selected_by_limit;
  Rows expected(kCalls, -1);
  const Rows* latest = nullptr;
  for (std::int64_t call = 0; call < kCalls; ++call) {
    if (const std::int64_t step = call % kPeriod; step < kSteps) {
      check(stream, kSelect, make_problem(plain_table(), (kSteps - step) << 17, context.random));
      continue;
    }
    const auto limit = static_cast<std::uint32_t>(draw(context.random, 0, 255) << 24);
    const auto [entry, is_new] = selected_by_limit.try_emplace(limit);
    for (std::int64_t row = 0; is_new && row < keys.rows(); ++row) {
      if (keys.get<std::uint32_t>(row) < limit) entry->second.push_back(row);
    }
    latest = &entry->second;
    expected[call] = std::ssize(*latest);
    select_into(stream, input, Op::less(limit), output, counts.slice(call, 1));
  }
  EXPECT_TRUE(same_rows({download(stream, counts)}, {column_of(expected)}));
  EXPECT_TRUE(same_rows(download(stream, output, std::ssize(*latest)), gather({keys}, *latest)));
  for (const Variant& variant : kVariants) {
    check(stream, variant, make_problem(plain_table(), many_rows(), context.random));
  }
}

}  // namespace
}  // namespace riffle::test
