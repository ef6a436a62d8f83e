// Primitives that move the rows of a table by their numbers. The contracts of partition.h hold
// here.
//
// The numbers are integers of any type. One that lies outside the table is passed over, and the
// stream's next `synchronize` or download throws, naming the first such.
#pragma once

#include <vector>

#include "riffle/options.h"
#include "riffle/stream.h"

namespace riffle {

/// output[i] = input[rows[i]]. There may be any number of `rows`, and they may repeat.
RIFFLE_API std::vector<Buffer> gather(const Stream& stream, Columns input, const Buffer& rows,
                                      const Options& options = {});
RIFFLE_API void gather_into(const Stream& stream, Columns input, const Buffer& rows, Columns output,
                            const Options& options = {});

/// output[rows[i]] = input[i], for `rows` that are a permutation of the input's.
RIFFLE_API std::vector<Buffer> scatter(const Stream& stream, Columns input, const Buffer& rows,
                                       const Options& options = {});
/// Here `output` may have any length, and the rows that are not named keep their contents. A row
/// that is named twice gets unspecified contents.
RIFFLE_API void scatter_into(const Stream& stream, Columns input, const Buffer& rows,
                             Columns output, const Options& options = {});

}  // namespace riffle
