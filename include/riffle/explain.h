// What a call would do, found without running it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "riffle/buckets.h"
#include "riffle/device.h"
#include "riffle/op.h"
#include "riffle/options.h"

namespace riffle {

enum class Primitive {
  partition,
  partition_copy,
  select,
  select_indices,
  count,
  bucket_partition,
  permutation,
  histogram,
  gather,
  scatter,
  parallel_for,
  reduce,
  inclusive_scan,
  exclusive_scan,
  dot,
  sparse_dot,
  masked_product
};

/// The names that the config and the command line use, in the enums' order.
inline constexpr std::array<std::string_view, 17> kPrimitiveNames{
    "partition",        "partition_copy", "select",         "select_indices", "count",
    "bucket_partition", "permutation",    "histogram",      "gather",         "scatter",
    "parallel_for",     "reduce",         "inclusive_scan", "exclusive_scan", "dot",
    "sparse_dot",       "masked_product"};
inline constexpr std::array<std::string_view, 3> kOrderNames{"stable", "unordered", "reversed"};

/// A table's shape without its data.
struct Shape {
  std::vector<Type> columns;
  std::int64_t rows = 0;
};

RIFFLE_API Shape shape_of(Columns columns);

struct Explanation {
  struct Setting {
    std::string knob;
    std::string value;
    std::string origin;  ///< The rule's "file:line", or "the call", or "the plugin".
  };
  struct Launch {
    std::string kernel;
    std::string detail;  ///< The policy as it really runs, once fitted to the work and the device.
    std::int64_t grid = 0;
    std::int64_t block = 0;
    std::int64_t shared_bytes = 0;
    std::int64_t blocks_per_multiprocessor = 0;
    double occupancy = 0;  ///< The share of a multiprocessor's threads that can be resident.
  };
  struct Kernel {
    std::string name;
    std::string source;
    std::string log;
    std::string assembly;  ///< PTX on CUDA; empty where the compiler gives none.
    std::string code;      ///< The binary that the device loads.
  };

  std::string rule;  ///< "file:line" of the last rule that matched; empty if none did.
  std::vector<Setting> policy;
  std::vector<Launch> launches;
  std::vector<Kernel> kernels;  ///< What was compiled at run time, or taken from the cache.
  std::size_t scratch_bytes = 0;
};

/// What sends rows to their places: a predicate, buckets, or the type of the row numbers that
/// `gather` and `scatter` take.
using Routing = std::variant<Op, Buckets, Type>;

/// Chooses the rule and compiles the kernels for a call, so it also warms the cache. This one
/// serves the primitives up to `scatter`; the others' headers have their own.
RIFFLE_API Explanation explain(const Device& device, Primitive primitive, const Shape& input,
                               const Routing& routing, const Options& options = {});

/// The least that Options::scratch must hold for this call. A shorter input may take another rule,
/// and need more: ask for each length.
RIFFLE_API std::size_t scratch_bytes(const Device& device, Primitive primitive, const Shape& input,
                                     const Routing& routing, const Options& options = {});

}  // namespace riffle
