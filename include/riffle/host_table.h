// Partitions of a table that lies in host memory or a mapped file, and may exceed the device's.
//
// The result is that of `partition` on the same rows. Unlike the other primitives these return when
// the work is done. Runtime::host_device gives the best device for them.
#pragma once

#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include "riffle/buckets.h"

namespace riffle {

/// A typed array in host memory. It owns nothing.
template <class Void>
struct HostArray {
  HostArray(Void* items, Type item_type, std::int64_t count)
      : data(items), type(item_type), size(count) {}
  /// A vector, a span or the like.
  template <std::ranges::contiguous_range Range>
    requires(std::ranges::borrowed_range<Range> &&
             std::is_convertible_v<decltype(std::ranges::data(std::declval<Range&>())), Void*>)
  HostArray(Range&& items)
      : HostArray(std::ranges::data(items), Type::of<std::ranges::range_value_t<Range>>(),
                  std::ranges::ssize(items)) {}

  Void* data;
  Type type;
  std::int64_t size;
};

using HostInputs = std::vector<HostArray<const void>>;
using HostOutputs = std::vector<HostArray<void>>;

struct HostOptions {
  /// As in Options.
  Order order = Order::stable;
  std::map<std::string, std::string> tuning = {};
  /// Columns that the operator reads as `x0`, `x1`, ... in place of those that move. Keys that are
  /// on the device already go in Op::on.
  HostInputs keys = {};
  /// The most bytes of a GPU's memory that the call may hold, scratch included. With 0 it is the
  /// config's `memory_budget`. The call takes less if less is free.
  std::int64_t memory_budget = 0;
  /// Called on the calling thread: with 0 once the kernels are compiled, as a GPU's copies advance,
  /// and with `total` at the end. An exception from it stops the work and leaves the call.
  std::function<void(std::int64_t done, std::int64_t total)> progress = {};
};

/// Waits for the stream, fills `output`, and returns the offsets. Each output has its input's type
/// and at least its rows, and overlaps no other argument. After an exception the outputs' contents
/// are unspecified, and nothing is still running.
RIFFLE_API std::vector<std::int64_t> partition_host(const Stream& stream, const HostInputs& input,
                                                    const Op& op, const HostOutputs& output,
                                                    const HostOptions& options = {});
RIFFLE_API std::vector<std::int64_t> partition_host(const Stream& stream, const HostInputs& input,
                                                    const Buckets& buckets,
                                                    const HostOutputs& output,
                                                    const HostOptions& options = {});

}  // namespace riffle
