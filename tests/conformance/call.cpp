#include "tests/conformance/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace riffle::test {
namespace {

std::string describe(const Variant& variant, const Problem& problem, const Setup& setup) {
  constexpr std::array kOutputs{"full", "exact", "longer", "allocated"};
  std::vector<std::string> types;
  for (const Column& column : problem.columns) types.push_back(column.type.name());
  types.resize(std::min<std::size_t>(types.size(), 8));
  return fmt::format("{} of {} rows of {}; {} outputs, skew {}, {} scratch, tuning {}",
                     variant.name, problem.rows(), fmt::join(types, " "),
                     kOutputs.at(static_cast<std::size_t>(setup.outputs)), setup.skew,
                     setup.own_scratch ? "the caller's" : "pooled", setup.tuning);
}

Op bind_keys(const Problem& problem, const std::vector<Buffer>& keys) {
  if (problem.flags) return Op::flags(keys.at(0));
  return keys.empty() ? problem.op : problem.op.on(keys);
}

}  // namespace

Call::Call(Stream stream, const Variant& variant, const Problem& problem, const Setup& setup)
    : stream_(std::move(stream)),
      variant_(variant),
      problem_(problem),
      setup_(setup),
      description_(describe(variant, problem, setup)),
      order_(problem.rows()),
      inputs_(place(problem.columns)),
      keys_(place(problem.keys)),
      op_(bind_keys(problem, buffers_of(keys_))),
      options_{.order = variant.order, .tuning = setup.tuning} {
  std::iota(order_.begin(), order_.end(), 0);
  const auto rest = std::stable_partition(order_.begin(), order_.end(),
                                          [&](std::int64_t row) { return problem.selected[row]; });
  count_ = rest - order_.begin();
  if (variant.order == Order::reversed) std::reverse(rest, order_.end());

  if (setup.own_scratch) {
    const std::size_t bytes = scratch_bytes(stream_.device(), variant.primitive,
                                            shape_of(buffers_of(inputs_)), op_, options_);
    other_guards_.push_back(allocate(Scalar::uint8, static_cast<std::int64_t>(bytes)));
    options_.scratch = other_guards_.back().buffer();
  }
  if (setup.outputs == Outputs::allocated) return;

  const bool whole = variant.primitive == Primitive::partition;
  other_guards_.push_back(allocate(Scalar::int64, whole ? 3 : 1));
  sizes_ = other_guards_.back().buffer();
  if (variant.primitive != Primitive::count) {
    output_guards_ = allocate_outputs(whole ? problem.rows() : count_, setup.selected_lack);
  }
  if (variant.primitive == Primitive::partition_copy) {
    rejected_guards_ = allocate_outputs(problem.rows() - count_, setup.rejected_lack);
  }
  outputs_ = buffers_of(output_guards_);
  rejected_ = buffers_of(rejected_guards_);
}

Guarded Call::allocate(Type type, std::int64_t rows) {
  // Over skews 1 to 16, each buffer starts at every offset, and neighbours at varied distances.
  const std::int64_t skew = setup_.skew + allocations_++ * (1 + setup_.skew / 3);
  return {stream_, type, rows, setup_.skew == 0 ? 0 : skew % 16};
}

std::vector<Guarded> Call::place(const Table& table) {
  std::vector<Guarded> placed;
  for (const Column& column : table) {
    placed.push_back(allocate(column.type, column.rows()));
    stream_.upload(column.bytes.data(), placed.back().buffer());
  }
  return placed;
}

std::vector<Guarded> Call::allocate_outputs(std::int64_t needed, std::int64_t lack) {
  std::int64_t rows = problem_.rows();
  if (setup_.outputs == Outputs::exact || lack != 0) rows = needed - lack;
  if (setup_.outputs == Outputs::longer) rows += 37;
  if (!variant_.moves_columns()) return {allocate(Scalar::int64, rows)};
  std::vector<Guarded> outputs;
  for (const Column& column : problem_.columns) outputs.push_back(allocate(column.type, rows));
  return outputs;
}

void Call::run() {
  const std::vector<Buffer> input = buffers_of(inputs_);
  if (setup_.outputs == Outputs::allocated) {
    run_allocating(input);
  } else {
    run_into(input);
  }
}

void Call::run_into(Columns input) {
  switch (variant_.primitive) {
    case Primitive::partition:
      return partition_into(stream_, input, op_, outputs_, sizes_, options_);
    case Primitive::partition_copy:
      return partition_copy_into(stream_, input, op_, outputs_, rejected_, sizes_, options_);
    case Primitive::select:
      return select_into(stream_, input, op_, outputs_, sizes_, options_);
    case Primitive::select_indices:
      return select_indices_into(stream_, input, op_, outputs_.front(), sizes_, options_);
    case Primitive::count:
      return count_into(stream_, input, op_, sizes_, options_);
  }
}

void Call::run_allocating(Columns input) {
  const auto keep = [&](const auto& result) {
    const auto& [columns, sizes] = result;
    outputs_ = columns;
    sizes_ = sizes;
  };
  switch (variant_.primitive) {
    case Primitive::partition:
      return keep(partition(stream_, input, op_, options_));
    case Primitive::partition_copy: {
      const Split split = partition_copy(stream_, input, op_, options_);
      rejected_ = split.rejected;
      return keep(Selected{split.selected, split.count});
    }
    case Primitive::select:
      return keep(select(stream_, input, op_, options_));
    case Primitive::select_indices:
      return keep(select_indices(stream_, input, op_, options_));
    case Primitive::count:
      return keep(Selected{{}, count(stream_, input, op_, options_)});
  }
}

void Call::verify() const {
  SCOPED_TRACE(description_);
  const bool whole = variant_.primitive == Primitive::partition;
  const Rows sizes = whole ? Rows{0, count_, problem_.rows()} : Rows{count_};
  ASSERT_EQ(stream_.download<std::int64_t>(sizes_), sizes);

  const std::span<const std::int64_t> order(order_);
  const auto front = whole ? order : order.first(count_);
  if (variant_.moves_columns()) {
    verify_columns(outputs_, output_guards_, gather(problem_.columns, front));
  } else if (variant_.primitive == Primitive::select_indices) {
    verify_columns(outputs_, output_guards_, {column_of(Rows(front.begin(), front.end()))});
  }
  if (variant_.primitive == Primitive::partition_copy) {
    SCOPED_TRACE("the rejected rows");
    verify_columns(rejected_, rejected_guards_, gather(problem_.columns, order.subspan(count_)));
  }
  EXPECT_TRUE(same_rows(download(stream_, buffers_of(inputs_), problem_.rows()), problem_.columns));
  verify_guards();
}

void Call::verify_columns(const std::vector<Buffer>& buffers, const std::vector<Guarded>& guards,
                          const Table& expected) const {
  ASSERT_EQ(buffers.size(), expected.size());
  const std::int64_t rows = expected.front().rows();
  const Table actual = download(stream_, buffers, rows);
  if (variant_.order == Order::unordered) {
    EXPECT_TRUE(same_rows_in_any_order(actual, expected, 0, count_));
    EXPECT_TRUE(same_rows_in_any_order(actual, expected, count_, rows));
  } else {
    EXPECT_TRUE(same_rows(actual, expected));
  }
  for (const Guarded& guard : guards) EXPECT_TRUE(guard.written_within(stream_, rows));
  if (setup_.outputs == Outputs::allocated) {
    for (const Buffer& buffer : buffers) EXPECT_EQ(buffer.size(), problem_.rows());
  }
}

void Call::verify_guards() const {
  SCOPED_TRACE(description_);
  for (const auto* group : {&inputs_, &keys_, &output_guards_, &rejected_guards_, &other_guards_}) {
    for (const Guarded& guard : *group) {
      EXPECT_TRUE(guard.written_within(stream_, guard.buffer().size()));
    }
  }
}

void Call::erase() const {
  for (const auto* group : {&outputs_, &rejected_}) {
    for (const Buffer& buffer : *group) stream_.fill(buffer, Guarded::kGuardByte);
  }
  stream_.fill(sizes_, Guarded::kGuardByte);
}

void check(const Stream& stream, const Variant& variant, const Problem& problem,
           const Setup& setup) {
  if (testing::Test::HasFailure()) return;
  if_supported([&] {
    Call call(stream, variant, problem, setup);
    call.run();
    if (setup.selected_lack == 0 && setup.rejected_lack == 0) return call.verify();
    EXPECT_REFUSED(stream.synchronize(), setup.selected_lack != 0 ? "selected" : "rejected");
    call.verify_guards();
  });
}

bool add_variant_tests(Scale least, const std::string& suite, const std::string& name,
                       const std::function<void(Context&, const Variant&)>& body) {
  for (const Variant& variant : kVariants) {
    add_test(least, suite, fmt::format("{}/{}", name, variant.name),
             [body, &variant](Context& context) { body(context, variant); });
  }
  return true;
}

}  // namespace riffle::test
