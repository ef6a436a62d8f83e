#include "core/host/host_call.h"

#include <algorithm>

#include "core/access.h"
#include "core/call.h"
#include "core/fail.h"
#include "core/memory.h"

namespace riffle::detail {
namespace {

template <class Arrays>
std::vector<Buffer> views_of(const Device& device, const Arrays& arrays, const char* role) {
  std::vector<Buffer> views;
  for (const auto& [data, type, size] : arrays) {
    if (checked_bytes(type, size) != 0) {
      if (data == nullptr) refuse("{} {} has {} rows and a null pointer", role, views.size(), size);
      check_alignment(data, type);
    }
    views.push_back(unchecked_view(device, data, type, size));
  }
  return views;
}

void check_overlap(const Stream& stream, Columns inputs, Columns keys, Columns outputs) {
  Arguments arguments(*Access::state(stream));
  for (int at = 0; const Buffer& input : inputs) arguments.read(input, {"input", at++});
  for (int at = 0; const Buffer& key : keys) arguments.read(key, {"key", at++});
  for (int at = 0; const Buffer& output : outputs) arguments.write(output, {"output", at++});
  arguments.check_overlap();
}

std::int64_t row_bytes(Columns columns) {
  std::size_t bytes = 0;
  for (const Buffer& column : columns) bytes += column.type().bytes();
  return static_cast<std::int64_t>(bytes);
}

void finish(const Stream& stream, const Chunk& chunk) {
  StreamState& state = *Access::state(stream);
  const auto lock = state.lock();
  state.wait_until_idle();
  if (riffle_fault& fault = *state.fault(); fault.kind == RIFFLE_FAULT_BAD_BUCKET) {
    fault.values[0] += chunk.first;
  }
  state.raise_fault();
}

}  // namespace

Buffer unchecked_view(const Device& device, const void* data, Type type, std::int64_t count) {
  return Access::buffer(std::make_shared<Memory>(Access::state(device), true),
                        const_cast<void*>(data), type, count);
}

HostCall::HostCall(const Stream& stream, const HostInputs& input, const Op& op,
                   const Buckets* buckets, const HostOutputs& output, const HostOptions& options)
    : device_(stream.device()),
      op_(op),
      buckets_(buckets),
      options_(options),
      sources_(views_of(device_, input, "input")),
      outputs_(views_of(device_, output, "output")),
      is_key_(sources_.size()) {
  const std::vector<Buffer> keys = views_of(device_, options.keys, "key");
  if (!keys.empty() && !Access::keys(op).empty()) {
    refuse("the operator has keys of its own, and HostOptions::keys gives others: keep one set");
  }
  // A call that is never run checks the whole table as the in-memory primitives do.
  const Op keyed = keys.empty() ? op : op.on(keys);
  const Options settings{.order = options.order};
  Call(stream, buckets != nullptr ? Primitive::bucket_partition : Primitive::partition, sources_,
       keyed, buckets != nullptr ? parts() : 0, settings)
      .set_outputs(outputs_, "output", true);
  check_overlap(stream, sources_, keys, outputs_);

  if (!keys.empty()) {
    add_keys(keys);
  } else if (Access::keys(op).empty()) {
    for (const std::size_t column : Access::shape(op).reads) is_key_[column] = true;
  }
}

// A key that is also an input is not copied twice. Input 0 stands in for one that is not read.
void HostCall::add_keys(const std::vector<Buffer>& keys) {
  key_sources_.resize(keys.size());
  for (const std::size_t column : Access::shape(op_).reads) {
    const Buffer& key = keys[column];
    const auto same = std::ranges::find_if(sources_, [&](const Buffer& source) {
      return source.data() == key.data() && source.type() == key.type();
    });
    key_sources_[column] = same - sources_.begin();
    if (same == sources_.end()) sources_.push_back(key);
    is_key_.resize(sources_.size());
    is_key_[key_sources_[column]] = true;
  }
}

std::int64_t HostCall::source_bytes() const { return row_bytes(sources_); }

std::int64_t HostCall::output_bytes() const { return row_bytes(outputs_); }

std::int64_t HostCall::key_bytes() const {
  std::int64_t bytes = 0;
  for (std::size_t source = 0; source < sources_.size(); ++source) {
    if (is_key(source)) bytes += row_bytes(sources_[source]);
  }
  return bytes;
}

Routing HostCall::routing_on(Columns sources, std::int64_t first) const {
  std::vector<Buffer> keys = Access::keys(op_);
  for (Buffer& key : keys) key = key.slice(first, sources[0].size());
  for (const std::size_t source : key_sources_) keys.push_back(sources[source]);
  const auto bind = [&](const auto& by) { return Routing(keys.empty() ? by : by.on(keys)); };
  return buckets_ != nullptr ? bind(*buckets_) : bind(op_);
}

std::int64_t HostCall::prepare(Primitive primitive, Order order, std::int64_t rows) const {
  const Shape shape{shape_of(inputs_of(sources_)).columns, rows};
  return static_cast<std::int64_t>(scratch_bytes(device_, primitive, shape, routing_on(sources_, 0),
                                                 {.order = order, .tuning = options_.tuning}));
}

std::int64_t HostCall::prepare_partition(std::int64_t rows) const {
  return prepare(buckets_ != nullptr ? Primitive::bucket_partition : Primitive::partition, order(),
                 rows);
}

std::int64_t HostCall::prepare_count(std::int64_t rows) const {
  return prepare(buckets_ != nullptr ? Primitive::histogram : Primitive::count, Order::stable,
                 rows);
}

void HostCall::partition(const Stream& stream, const Chunk& chunk) const {
  const Routing routing = routing_on(chunk.sources, chunk.first);
  const auto run = [&](const auto& by) {
    partition_into(stream, inputs_of(chunk.sources), by, chunk.outputs, chunk.sizes,
                   {order(), chunk.scratch, options_.tuning});
  };
  buckets_ != nullptr ? run(std::get<Buckets>(routing)) : run(std::get<Op>(routing));
  finish(stream, chunk);
}

void HostCall::count(const Stream& stream, const Chunk& chunk) const {
  const Routing routing = routing_on(chunk.sources, chunk.first);
  const Columns inputs = inputs_of(chunk.sources);
  const Options options{Order::stable, chunk.scratch, options_.tuning};
  if (buckets_ != nullptr) {
    histogram_into(stream, inputs, std::get<Buckets>(routing), chunk.sizes.slice(0, parts()),
                   options);
  } else {
    count_into(stream, inputs, std::get<Op>(routing), chunk.sizes.slice(0, 1), options);
  }
  finish(stream, chunk);
}

}  // namespace riffle::detail
