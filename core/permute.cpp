#include "riffle/permute.h"

#include "core/call.h"
#include "core/operators/bucket_functions.h"

namespace riffle {
namespace {

void permute(Primitive primitive, const Stream& stream, Columns input, const Buffer& rows,
             Columns output, const Options& options) {
  const Op op = detail::row_numbers(rows);
  detail::Call call(stream, primitive, input, op, 0, options);
  call.set_outputs(output, "output", primitive == Primitive::gather);
  call.run();
}

}  // namespace

std::vector<Buffer> gather(const Stream& stream, Columns input, const Buffer& rows,
                           const Options& options) {
  std::vector<Buffer> output = detail::allocate_like(stream, input, rows.size());
  gather_into(stream, input, rows, output, options);
  return output;
}

void gather_into(const Stream& stream, Columns input, const Buffer& rows, Columns output,
                 const Options& options) {
  permute(Primitive::gather, stream, input, rows, output, options);
}

std::vector<Buffer> scatter(const Stream& stream, Columns input, const Buffer& rows,
                            const Options& options) {
  std::vector<Buffer> output = detail::allocate_like(stream, input);
  scatter_into(stream, input, rows, output, options);
  return output;
}

void scatter_into(const Stream& stream, Columns input, const Buffer& rows, Columns output,
                  const Options& options) {
  permute(Primitive::scatter, stream, input, rows, output, options);
}

}  // namespace riffle
