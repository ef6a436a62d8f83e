// The checked arguments of a call on a host table, and its primitives on any range of rows.
#pragma once

#include <vector>

#include "riffle/explain.h"
#include "riffle/host_table.h"

namespace riffle::detail {

// A buffer at an address that the device is not asked about.
Buffer unchecked_view(const Device& device, const void* data, Type type, std::int64_t count);

// Where the device holds some rows of the table, and what they become.
struct Chunk {
  std::int64_t first = 0;       // The number of the first row in the whole table.
  std::vector<Buffer> sources;  // One for each of HostCall::sources.
  std::vector<Buffer> outputs;
  Buffer sizes;  // parts + 1 int64.
  Buffer scratch;
};

class HostCall {
 public:
  // `buckets` is null for a predicate, and otherwise the owner of `op`.
  HostCall(const Stream& stream, const HostInputs& input, const Op& op, const Buckets* buckets,
           const HostOutputs& output, const HostOptions& options);

  const Device& device() const { return device_; }
  Order order() const { return options_.order; }
  std::int64_t rows() const { return sources_[0].size(); }
  std::int64_t parts() const { return buckets_ != nullptr ? buckets_->count() : 2; }
  // These have host addresses. The sources are the inputs, then the other keys that are read.
  const std::vector<Buffer>& sources() const { return sources_; }
  const std::vector<Buffer>& outputs() const { return outputs_; }
  bool is_key(std::size_t source) const { return is_key_[source]; }

  // The bytes in a row of the sources, of those that are keys, and of the outputs.
  std::int64_t source_bytes() const;
  std::int64_t key_bytes() const;
  std::int64_t output_bytes() const;

  // Both compile the kernels for that many rows, and return the bytes of scratch that they need.
  std::int64_t prepare_partition(std::int64_t rows) const;
  std::int64_t prepare_count(std::int64_t rows) const;

  // Both wait, and name a bad bucket id by its row in the whole table. `partition` leaves the
  // offsets in `sizes`. `count` reads the keys alone, and leaves the size of every part but the
  // last.
  void partition(const Stream& stream, const Chunk& chunk) const;
  void count(const Stream& stream, const Chunk& chunk) const;

 private:
  void add_keys(const std::vector<Buffer>& keys);
  Routing routing_on(Columns sources, std::int64_t first) const;
  std::int64_t prepare(Primitive primitive, Order order, std::int64_t rows) const;
  Columns inputs_of(Columns sources) const { return sources.first(outputs_.size()); }

  Device device_;
  const Op& op_;
  const Buckets* buckets_;
  const HostOptions& options_;
  std::vector<Buffer> sources_;
  std::vector<Buffer> outputs_;
  std::vector<bool> is_key_;
  std::vector<std::size_t> key_sources_;  // For each of HostOptions::keys.
};

}  // namespace riffle::detail
