#pragma once

#include <map>
#include <string>

#include "riffle/buffer.h"

namespace riffle {

/// The order of `partition`'s output.
enum class Order {
  stable,     ///< Each part in input order.
  unordered,  ///< Each part in any order, the same for every column. It may differ between runs.
  reversed,   ///< The selected rows in input order, then the rest in reverse: CUB's layout.
};

/// Settings for one call.
struct Options {
  /// `partition` by a predicate takes any order; by buckets, and `permutation`, also `unordered`.
  Order order = Order::stable;
  /// Memory to use in place of the stream's pool: at least `scratch_bytes`, at any alignment and
  /// with any contents.
  Buffer scratch = {};
  /// Knobs as a rule's `use` gives them, such as {{"kernel", "two_pass"}}. They win over every
  /// rule, and are not scaled by the item size.
  std::map<std::string, std::string> tuning = {};
};

}  // namespace riffle
