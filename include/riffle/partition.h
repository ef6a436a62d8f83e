// Primitives that split the rows of a table by a predicate.
//
// Each queues its work on the stream and returns; counts stay on the device until they are read.
// All columns have the same length and lie on the stream's device. An output has its input's type,
// and overlaps no other argument. Every order but Order::unordered gives the same bits on every run
// and device. Each primitive has a form that allocates its outputs and one that takes the caller's.
#pragma once

#include <vector>

#include "riffle/op.h"
#include "riffle/options.h"
#include "riffle/stream.h"

namespace riffle {

struct Partitioned {
  std::vector<Buffer> columns;
  Buffer offsets;  ///< int64: where each part starts, then the number of rows.
};

/// The selected rows, then the rest. The offsets are {0, selected, rows}.
RIFFLE_API Partitioned partition(const Stream& stream, Columns input, const Op& op,
                                 const Options& options = {});
/// `output` has at least the input's rows, and `offsets` three int64.
RIFFLE_API void partition_into(const Stream& stream, Columns input, const Op& op, Columns output,
                               const Buffer& offsets, const Options& options = {});

struct Split {
  std::vector<Buffer> selected;  ///< As long as the input; the first `count` rows are written.
  std::vector<Buffer> rejected;  ///< As long as the input; the first rows - `count` are written.
  Buffer count;                  ///< One int64.
};

/// The selected rows and the rest in separate outputs, both in input order.
RIFFLE_API Split partition_copy(const Stream& stream, Columns input, const Op& op,
                                const Options& options = {});
/// The outputs may be shorter than the input. One that proves too short is not overrun, and the
/// stream's next `synchronize` or download throws.
RIFFLE_API void partition_copy_into(const Stream& stream, Columns input, const Op& op,
                                    Columns selected, Columns rejected, const Buffer& count,
                                    const Options& options = {});

struct Selected {
  std::vector<Buffer> columns;  ///< As long as the input; the first `count` rows are written.
  Buffer count;                 ///< One int64.
};

/// The selected rows, in input order.
RIFFLE_API Selected select(const Stream& stream, Columns input, const Op& op,
                           const Options& options = {});
/// `output` may be shorter than the input, as for `partition_copy_into`.
RIFFLE_API void select_into(const Stream& stream, Columns input, const Op& op, Columns output,
                            const Buffer& count, const Options& options = {});

/// The numbers of the selected rows, rising, as one int64 column.
RIFFLE_API Selected select_indices(const Stream& stream, Columns input, const Op& op,
                                   const Options& options = {});
RIFFLE_API void select_indices_into(const Stream& stream, Columns input, const Op& op,
                                    const Buffer& indices, const Buffer& count,
                                    const Options& options = {});

/// The number of selected rows, as one int64.
RIFFLE_API Buffer count(const Stream& stream, Columns input, const Op& op,
                        const Options& options = {});
RIFFLE_API void count_into(const Stream& stream, Columns input, const Op& op, const Buffer& count,
                           const Options& options = {});

}  // namespace riffle
