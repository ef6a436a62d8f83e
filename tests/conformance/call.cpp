#include "tests/conformance/call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace riffle::test {
namespace {

Op bind_keys(const Problem& problem, const std::vector<Buffer>& keys) {
  if (problem.flags) return Op::flags(keys.at(0));
  return keys.empty() ? problem.op : problem.op.on(keys);
}

[[noreturn]] void not_two_way(const Variant& variant) {
  throw std::logic_error(fmt::format("{} is no two-way primitive", variant.name));
}

}  // namespace

std::string describe(std::string_view call, const Table& table, const Setup& setup) {
  constexpr std::array kOutputs{"full", "exact", "longer", "allocated"};
  std::vector<std::string> types;
  for (const Column& column : table) types.push_back(column.type.name());
  types.resize(std::min<std::size_t>(types.size(), 8));
  return fmt::format("{} of {} rows of {}; {} outputs, skew {}, {} scratch, tuning {}", call,
                     table.empty() ? 0 : table.front().rows(), fmt::join(types, " "),
                     kOutputs.at(static_cast<std::size_t>(setup.outputs)), setup.skew,
                     setup.own_scratch ? "the caller's" : "pooled", setup.tuning);
}

Call::Call(Stream stream, const Variant& variant, const Problem& problem, const Setup& setup)
    : stream_(std::move(stream)),
      variant_(variant),
      problem_(problem),
      setup_(setup),
      description_(describe(variant.name, problem.columns, setup)),
      order_(problem.rows()),
      arena_(stream_, setup.skew),
      inputs_(arena_.place(problem.columns)),
      op_(bind_keys(problem, arena_.place(problem.keys))),
      options_{.order = variant.order, .tuning = setup.tuning} {
  std::iota(order_.begin(), order_.end(), 0);
  const auto rest = std::stable_partition(order_.begin(), order_.end(),
                                          [&](std::int64_t row) { return problem.selected[row]; });
  count_ = rest - order_.begin();
  if (variant.order == Order::reversed) std::reverse(rest, order_.end());

  if (setup.own_scratch) {
    options_.scratch = arena_.scratch(
        scratch_bytes(stream_.device(), variant.primitive, shape_of(inputs_), op_, options_));
  }
  if (setup.outputs == Outputs::allocated) return;

  const bool whole = variant.primitive == Primitive::partition;
  sizes_ = arena_.allocate(Scalar::int64, whole ? 3 : 1).buffer();
  if (variant.primitive != Primitive::count) {
    output_guards_ = allocate_outputs(whole ? problem.rows() : count_, setup.selected_lack);
  }
  if (variant.primitive == Primitive::partition_copy) {
    rejected_guards_ = allocate_outputs(problem.rows() - count_, setup.rejected_lack);
  }
  outputs_ = buffers_of(output_guards_);
  rejected_ = buffers_of(rejected_guards_);
}

std::vector<Guarded> Call::allocate_outputs(std::int64_t needed, std::int64_t lack) {
  std::int64_t rows = problem_.rows();
  if (setup_.outputs == Outputs::exact || lack != 0) rows = needed - lack;
  if (setup_.outputs == Outputs::longer) rows += 37;
  if (!variant_.moves_columns()) return {arena_.allocate(Scalar::int64, rows)};
  return arena_.allocate_like(problem_.columns, rows);
}

void Call::run() {
  if (setup_.outputs == Outputs::allocated) {
    run_allocating(inputs_);
  } else {
    run_into(inputs_);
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
    default:
      not_two_way(variant_);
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
    default:
      not_two_way(variant_);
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
  EXPECT_TRUE(same_rows(download(stream_, inputs_, problem_.rows()), problem_.columns));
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
  EXPECT_TRUE(arena_.intact());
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
                       std::span<const Variant> variants,
                       const std::function<void(Context&, const Variant&)>& body) {
  for (const Variant& variant : variants) {
    add_test(least, suite, fmt::format("{}/{}", name, variant.name),
             [body, &variant](Context& context) { body(context, variant); });
  }
  return true;
}

}  // namespace riffle::test
