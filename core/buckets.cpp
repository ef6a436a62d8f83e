#include "riffle/buckets.h"

#include "core/access.h"
#include "core/call.h"

namespace riffle {
namespace {

using detail::Access;

class BucketCall : public detail::Call {
 public:
  BucketCall(const Stream& stream, Primitive primitive, Columns input, const Buckets& buckets,
             const Options& options)
      : Call(stream, primitive, input, Access::op(buckets), buckets.count(), options) {
    if (const Buffer& splitters = Access::splitters(buckets)) set_splitters(splitters);
  }
};

Buffer allocate_offsets(const Stream& stream, const Buckets& buckets) {
  return stream.allocate(Scalar::int64, buckets.count() + 1);
}

void finish_permutation(BucketCall& call, const Buckets& buckets, const Buffer& rows,
                        const Buffer& offsets) {
  call.set_indices(rows, "rows", true);
  call.set_sizes(offsets, "offsets", buckets.count() + 1);
  call.run();
}

}  // namespace

Partitioned partition(const Stream& stream, Columns input, const Buckets& buckets,
                      const Options& options) {
  Partitioned result{detail::allocate_like(stream, input), allocate_offsets(stream, buckets)};
  partition_into(stream, input, buckets, result.columns, result.offsets, options);
  return result;
}

void partition_into(const Stream& stream, Columns input, const Buckets& buckets, Columns output,
                    const Buffer& offsets, const Options& options) {
  BucketCall call(stream, Primitive::bucket_partition, input, buckets, options);
  call.set_outputs(output, "output", true);
  call.set_sizes(offsets, "offsets", buckets.count() + 1);
  call.run();
}

Permutation permutation(const Stream& stream, Columns input, const Buckets& buckets,
                        const Options& options) {
  BucketCall call(stream, Primitive::permutation, input, buckets, options);
  Permutation result{stream.allocate(Scalar::int64, call.rows()),
                     allocate_offsets(stream, buckets)};
  finish_permutation(call, buckets, result.rows, result.offsets);
  return result;
}

void permutation_into(const Stream& stream, Columns input, const Buckets& buckets,
                      const Buffer& rows, const Buffer& offsets, const Options& options) {
  BucketCall call(stream, Primitive::permutation, input, buckets, options);
  finish_permutation(call, buckets, rows, offsets);
}

Buffer histogram(const Stream& stream, Columns input, const Buckets& buckets,
                 const Options& options) {
  Buffer sizes = stream.allocate(Scalar::int64, buckets.count());
  histogram_into(stream, input, buckets, sizes, options);
  return sizes;
}

void histogram_into(const Stream& stream, Columns input, const Buckets& buckets,
                    const Buffer& sizes, const Options& options) {
  BucketCall call(stream, Primitive::histogram, input, buckets, options);
  call.set_sizes(sizes, "sizes", buckets.count());
  call.run();
}

}  // namespace riffle
