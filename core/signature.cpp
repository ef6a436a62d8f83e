#include "core/signature.h"

#include "core/access.h"
#include "core/fail.h"
#include "core/operators/bucket_functions.h"

namespace riffle::detail {

Signature::Signature(Primitive kind, Order layout, std::span<const Type> input, const Op& op,
                     std::int64_t bucket_count)
    : primitive(kind), order(layout), buckets(bucket_count), shape(Access::shape(op)) {
  const std::vector<Buffer>& own_keys = Access::keys(op);
  const bool moves = traits_of(kind).moves;
  if (input.empty() && (moves || own_keys.empty())) {
    refuse("{} needs at least one input column", name_of(kind));
  }
  if (layout > traits_of(kind).last_order) {
    refuse("{} does not take the order {}: only partition by a predicate takes them all",
           name_of(kind), kOrderNames.at(static_cast<std::size_t>(layout)));
  }
  if (moves) columns.assign(input.begin(), input.end());

  const std::size_t readable = own_keys.empty() ? input.size() : own_keys.size();
  for (const std::size_t column : shape.reads) {
    if (column >= readable) {
      refuse("the operator reads x{}, but the last column is x{}", column, readable - 1);
    }
    keys.push_back(own_keys.empty() ? input[column] : own_keys[column].type());
    key_columns.push_back(moves && own_keys.empty() ? static_cast<std::int32_t>(column) : -1);
  }
  check_bucket_keys(op, {keys.data(), keys.size()});
  if (shape.comparison && keys[0].is_record()) {
    refuse("a built-in operator reads a scalar column, not {}: use text, such as \"x[0] < 5\"",
           keys[0].name());
  }
}

}  // namespace riffle::detail
