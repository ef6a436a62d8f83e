#include "riffle/partition.h"

#include "core/call.h"

namespace riffle {
namespace {

using detail::allocate_like;
using detail::Call;

Buffer allocate_count(const Stream& stream) { return stream.allocate(Scalar::int64, 1); }

void finish_with_count(Call& call, const Buffer& count) {
  call.set_sizes(count, "count", 1);
  call.run();
}

}  // namespace

Partitioned partition(const Stream& stream, Columns input, const Op& op, const Options& options) {
  Partitioned result{allocate_like(stream, input), stream.allocate(Scalar::int64, 3)};
  partition_into(stream, input, op, result.columns, result.offsets, options);
  return result;
}

void partition_into(const Stream& stream, Columns input, const Op& op, Columns output,
                    const Buffer& offsets, const Options& options) {
  Call call(stream, Primitive::partition, input, op, 0, options);
  call.set_outputs(output, "output", true);
  call.set_sizes(offsets, "offsets", 3);
  call.run();
}

Split partition_copy(const Stream& stream, Columns input, const Op& op, const Options& options) {
  Split result{allocate_like(stream, input), allocate_like(stream, input), allocate_count(stream)};
  partition_copy_into(stream, input, op, result.selected, result.rejected, result.count, options);
  return result;
}

void partition_copy_into(const Stream& stream, Columns input, const Op& op, Columns selected,
                         Columns rejected, const Buffer& count, const Options& options) {
  Call call(stream, Primitive::partition_copy, input, op, 0, options);
  call.set_outputs(selected, "selected", false);
  call.set_rejected(rejected);
  finish_with_count(call, count);
}

Selected select(const Stream& stream, Columns input, const Op& op, const Options& options) {
  Selected result{allocate_like(stream, input), allocate_count(stream)};
  select_into(stream, input, op, result.columns, result.count, options);
  return result;
}

void select_into(const Stream& stream, Columns input, const Op& op, Columns output,
                 const Buffer& count, const Options& options) {
  Call call(stream, Primitive::select, input, op, 0, options);
  call.set_outputs(output, "output", false);
  finish_with_count(call, count);
}

Selected select_indices(const Stream& stream, Columns input, const Op& op, const Options& options) {
  Call call(stream, Primitive::select_indices, input, op, 0, options);
  Selected result{{stream.allocate(Scalar::int64, call.rows())}, allocate_count(stream)};
  call.set_indices(result.columns[0], "indices", false);
  finish_with_count(call, result.count);
  return result;
}

void select_indices_into(const Stream& stream, Columns input, const Op& op, const Buffer& indices,
                         const Buffer& count, const Options& options) {
  Call call(stream, Primitive::select_indices, input, op, 0, options);
  call.set_indices(indices, "indices", false);
  finish_with_count(call, count);
}

Buffer count(const Stream& stream, Columns input, const Op& op, const Options& options) {
  Buffer result = allocate_count(stream);
  count_into(stream, input, op, result, options);
  return result;
}

void count_into(const Stream& stream, Columns input, const Op& op, const Buffer& count,
                const Options& options) {
  Call call(stream, Primitive::count, input, op, 0, options);
  finish_with_count(call, count);
}

}  // namespace riffle
