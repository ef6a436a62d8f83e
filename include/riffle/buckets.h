// Primitives that sort the rows of a table into k buckets. The contracts of partition.h hold here.
//
// A bucket function that gives an id outside 0 to k - 1 leaves the outputs' contents unspecified,
// and writes nothing outside them. The stream's next `synchronize` or download then throws, naming
// the first such row and its id.
#pragma once

#include <vector>

#include "riffle/partition.h"

namespace riffle {

/// A number of buckets, and the function that gives each row's. The built-in functions need no
/// compiler on the CPU.
class RIFFLE_API Buckets {
 public:
  static constexpr std::int64_t kMaxCount = std::int64_t{1} << 24;

  /// By operator text. A floating-point result is rounded down.
  Buckets(Op text, std::int64_t count);

  /// The first column holds the ids, as integers.
  static Buckets ids(std::int64_t count);
  /// A column of ids that is not moved.
  static Buckets ids(const Buffer& ids, std::int64_t count);
  /// 2^`width` buckets, by the bits of the first column, an integer, from bit `first` up.
  static Buckets bits(int first, int width);
  /// By a hash of these columns' values, the same on every backend; docs/buckets.md defines it.
  static Buckets hash(std::int64_t count, const std::vector<int>& columns = {0});
  /// One bucket more than there are splitters: a row's is the number of them that do not exceed its
  /// first column, and NaN goes last. They have that column's type, and must not change afterwards.
  /// This waits for the stream, to check that they are sorted.
  static Buckets splitters(const Stream& stream, const Buffer& sorted);

  /// A copy that reads `keys` as its columns, in place of those that move.
  [[nodiscard]] Buckets on(Columns keys) const;

  std::int64_t count() const { return count_; }

 private:
  friend struct detail::Access;

  Op op_;
  std::int64_t count_;
  Buffer splitters_;
};

/// The buckets in turn, each in input order unless the order is Order::unordered, and their k + 1
/// offsets.
RIFFLE_API Partitioned partition(const Stream& stream, Columns input, const Buckets& buckets,
                                 const Options& options = {});
RIFFLE_API void partition_into(const Stream& stream, Columns input, const Buckets& buckets,
                               Columns output, const Buffer& offsets, const Options& options = {});

struct Permutation {
  Buffer rows;  ///< int64: for each place of the partitioned table, the input row that goes there.
  Buffer offsets;
};

/// The partition's row numbers alone. `gather` applies them, and `scatter` undoes that.
RIFFLE_API Permutation permutation(const Stream& stream, Columns input, const Buckets& buckets,
                                   const Options& options = {});
RIFFLE_API void permutation_into(const Stream& stream, Columns input, const Buckets& buckets,
                                 const Buffer& rows, const Buffer& offsets,
                                 const Options& options = {});

/// The size of each bucket, as k int64.
RIFFLE_API Buffer histogram(const Stream& stream, Columns input, const Buckets& buckets,
                            const Options& options = {});
RIFFLE_API void histogram_into(const Stream& stream, Columns input, const Buckets& buckets,
                               const Buffer& sizes, const Options& options = {});

}  // namespace riffle
