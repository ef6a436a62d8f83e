#include "core/signature.h"

#include "core/access.h"
#include "core/fail.h"
#include "core/operators/bucket_functions.h"
#include "core/operators/source.h"

namespace riffle::detail {

Signature::Signature(Primitive kind, Order layout, std::span<const Type> input, const Op& op,
                     std::int64_t bucket_count)
    : Recipe(kind), order(layout), buckets(bucket_count), shape(Access::shape(op)) {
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

void Signature::identify(FingerprintBuilder& fingerprint) const {
  fingerprint.add(shape.fingerprint);
  fingerprint.add(static_cast<std::uint64_t>(order) << 32 | buckets);
  fingerprint.add(keys.size() << 32 | columns.size());
  for (const Type type : keys) fingerprint.add(type);
  for (const Type type : columns) fingerprint.add(type);
  for (const std::int32_t column : key_columns) fingerprint.add(column);
}

Work Signature::work(std::int64_t rows) const {
  Work work{.primitive = primitive, .order = order, .items = rows, .buckets = buckets};
  for (const Type type : columns) work.add_column(type);
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (key_columns[key] < 0) work.add_column(keys[key]);
  }
  work.item_bytes = std::max<std::int64_t>(work.item_bytes, 1);
  return work;
}

void Signature::with_abi(const AbiUser& use) const {
  const std::string source = operator_source(shape, {keys.data(), keys.size()},
                                             traits_of(primitive).routing == Route::predicate);
  const auto parameters =
      static_cast<std::uint32_t>(shape.comparison ? 2 : shape.parameters.size());
  const riffle_operator op{sizeof op, shape.kind, parameters, source.c_str()};
  std::vector<riffle_type> types;
  std::ranges::transform(keys, std::back_inserter(types), abi_type);
  std::ranges::transform(columns, std::back_inserter(types), abi_type);

  riffle_signature raw = abi_signature(primitive, op);
  raw.order = static_cast<std::uint32_t>(order);
  raw.key_count = static_cast<std::uint32_t>(keys.size());
  raw.column_count = static_cast<std::uint32_t>(columns.size());
  raw.key_types = types.data();
  raw.key_columns = key_columns.data();
  raw.column_types = types.data() + keys.size();
  raw.buckets = buckets;
  use(raw);
}

}  // namespace riffle::detail
