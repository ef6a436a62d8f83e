#include "core/call.h"

#include "core/access.h"
#include "core/fail.h"
#include "core/submit.h"

namespace riffle::detail {
namespace {

Signature signature_of(Primitive primitive, Columns input, const Op& op, std::int64_t buckets,
                       Order order) {
  PerColumn<Type> types;
  for (const Buffer& column : input) types.push_back(column.type());
  return {primitive, order, {types.data(), types.size()}, op, buckets};
}

using Parameters = std::array<std::uint64_t, RIFFLE_MAX_PARAMETERS>;

void pack_parameters(const Signature& signature, const Op& op, Parameters& slots) {
  const std::vector<Value>& values = Access::values(op);
  slots[0] = 0;
  if (const auto& comparison = signature.shape.comparison) {
    std::ranges::copy(bounds(*comparison, signature.keys[0].scalar(), values[0]), slots.begin());
  } else {
    std::ranges::transform(values, slots.begin(), &Value::bits);
  }
}

}  // namespace

std::vector<Buffer> allocate_like(const Stream& stream, Columns input,
                                  std::optional<std::int64_t> rows) {
  std::vector<Buffer> columns;
  columns.reserve(input.size());
  for (const Buffer& column : input) {
    columns.push_back(stream.allocate(column.type(), rows.value_or(column.size())));
  }
  return columns;
}

Call::Call(const Stream& stream, Primitive primitive, Columns input, const Op& op,
           std::int64_t buckets, const Options& options)
    : stream_(*Access::state(stream)),
      op_(op),
      options_(options),
      signature_(signature_of(primitive, input, op, buckets, options.order)),
      arguments_(stream_) {
  const std::vector<Buffer>& own_keys = Access::keys(op);
  call_.size = sizeof call_;
  const bool gathers = primitive == Primitive::gather;
  call_.rows = input.empty() || gathers ? own_keys[0].size() : input[0].size();
  call_.table_rows = gathers ? input[0].size() : call_.rows;
  call_.output_capacity = call_.rejected_capacity = call_.rows;
  PerColumn<const void*> own_key_data;
  const bool numbers = traits_of(primitive).routing == Route::row_numbers;
  add_inputs(input, "input", call_.table_rows, inputs_);
  add_inputs(own_keys, numbers ? "the row numbers' column" : "the operator's flags or key", rows(),
             own_key_data);
  for (const std::size_t column : signature_.shape.reads) {
    keys_.push_back(own_keys.empty() ? inputs_[column] : own_key_data[column]);
  }
}

void Call::add_inputs(Columns columns, const char* role, std::int64_t length,
                      PerColumn<const void*>& addresses) {
  for (const Buffer& column : columns) {
    const ArgumentName name{role, static_cast<int>(addresses.size())};
    addresses.push_back(arguments_.read(column, name));
    expect_length(column, name, length);
  }
}

std::int64_t Call::add_outputs(Columns outputs, const char* role, bool whole,
                               PerColumn<void*>& addresses) {
  if (outputs.size() != signature_.columns.size()) {
    refuse("{} has {} columns, but the input has {}", role, outputs.size(),
           signature_.columns.size());
  }
  std::int64_t capacity = INT64_MAX;
  for (const Buffer& output : outputs) {
    const ArgumentName name{role, static_cast<int>(addresses.size())};
    const Type type = signature_.columns[addresses.size()];
    addresses.push_back(arguments_.write(output, name));
    expect_type(output, name, type);
    if (whole) expect_room(output, name, rows());
    capacity = std::min(capacity, output.size());
  }
  return capacity;
}

void Call::set_outputs(Columns outputs, const char* role, bool whole) {
  const std::int64_t capacity = add_outputs(outputs, role, whole, outputs_);
  if (signature_.primitive == Primitive::scatter) {
    call_.table_rows = capacity;
    for (int at = 0; const Buffer& output : outputs) {
      expect_length(output, {role, at++}, outputs[0].size());
    }
  } else {
    call_.output_capacity = std::min(capacity, rows());
  }
}

void Call::set_rejected(Columns rejected) {
  call_.rejected_capacity = std::min(add_outputs(rejected, "rejected", false, rejected_), rows());
  if (call_.output_capacity + call_.rejected_capacity < rows()) {
    refuse("selected and rejected are too small: they hold {} and {} rows, and need {} together",
           call_.output_capacity, call_.rejected_capacity, rows());
  }
}

void Call::set_splitters(const Buffer& splitters) {
  arguments_.read(splitters, {"the splitters' buffer"});
  expect_type(splitters, {"the splitters' buffer"}, signature_.keys[0]);
}

void Call::set_indices(const Buffer& indices, const char* role, bool whole) {
  outputs_.push_back(arguments_.write(indices, {role}));
  expect_type(indices, {role}, Scalar::int64);
  if (whole) expect_room(indices, {role}, rows());
  call_.output_capacity = std::min(rows(), indices.size());
}

void Call::set_sizes(const Buffer& sizes, const char* role, std::int64_t length) {
  call_.sizes = static_cast<std::int64_t*>(arguments_.write(sizes, {role}));
  expect_type(sizes, {role}, Scalar::int64);
  expect_size(sizes, {role}, length);
}

bool Call::may_fault() const {
  if (traits_of(signature_.primitive).routing == Route::predicate) {
    return std::min(call_.output_capacity, call_.rejected_capacity) < rows();
  }
  const std::uint32_t kind = signature_.shape.kind;
  return kind == RIFFLE_OPERATOR_TEXT || kind == RIFFLE_OPERATOR_IDS;
}

void Call::run() {
  Parameters parameters;
  pack_parameters(signature_, op_, parameters);
  call_.parameters = parameters.data();
  call_.keys = keys_.data();
  call_.inputs = inputs_.data();
  call_.outputs = outputs_.data();
  call_.rejected = rejected_.data();
  submit(stream_, signature_, call_, arguments_, options_, may_fault());
}

}  // namespace riffle::detail
