#include "core/config/rule.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/config/field.h"

namespace riffle::detail {
namespace {

std::string bound_key(std::string_view end, const Measure& measure) {
  return fmt::format("{}_{}", end, measure.name);
}

std::vector<std::string> match_keys() {
  std::vector<std::string> keys{"backend", "arch", "primitive", "order", "item_bytes"};
  for (const Measure& measure : kMeasures) {
    keys.insert(keys.end(), {bound_key("min", measure), bound_key("max", measure)});
  }
  return keys;
}

std::vector<Field> listed(const Field& match, std::string_view key) {
  const auto field = match.find(key);
  return field ? field->some_items() : std::vector<Field>{};
}

template <class Enum>
std::vector<Enum> read_words(const Field& match, std::string_view key, Words names) {
  std::vector<Enum> values;
  for (const Field& item : listed(match, key)) {
    values.push_back(static_cast<Enum>(parse_word(item.text(), key, names)));
  }
  return values;
}

Range read_range(const Field& match, const Measure& measure) {
  Range range;
  if (const auto min = match.find(bound_key("min", measure))) range.min = min->integer(0);
  if (const auto max = match.find(bound_key("max", measure))) range.max = max->integer(0);
  if (range.min > range.max) {
    refuse_at(match.origin(), fmt::format("min_{0} is {1} and max_{0} is {2}, so nothing can match",
                                          measure.name, range.min, range.max));
  }
  return range;
}

Match read_match(const Field& field) {
  const std::vector<std::string> keys = match_keys();
  field.allow_only(std::vector<std::string_view>(keys.begin(), keys.end()));

  Match match;
  for (const Field& item : field.require("backend").some_items()) {
    match.backends.push_back({lower_case(item.text().value), item.origin()});
  }
  for (const Field& item : listed(field, "arch")) {
    match.archs.push_back({lower_case(item.text().value), item.origin()});
  }
  match.primitives = read_words<Primitive>(field, "primitive", kPrimitiveNames);
  match.orders = read_words<Order>(field, "order", kOrderNames);
  for (const Field& item : listed(field, "item_bytes")) match.item_bytes.push_back(item.integer(1));
  std::ranges::transform(kMeasures, match.ranges.begin(),
                         [&](const Measure& measure) { return read_range(field, measure); });
  return match;
}

template <class T>
bool admits(const std::vector<T>& values, T value) {
  return values.empty() || std::ranges::find(values, value) != values.end();
}

}  // namespace

Range Match::lengths(const Work& work) const {
  constexpr Range kNone{0, -1};
  if (!admits(primitives, work.primitive) || !admits(orders, work.order) ||
      !admits(item_bytes, work.item_bytes)) {
    return kNone;
  }
  static_assert(kMeasures[0].member == &Work::items);
  for (std::size_t i = 1; i < kMeasures.size(); ++i) {
    if (!ranges[i].contains(work.*kMeasures[i].member)) return kNone;
  }
  return ranges[0];
}

Rule read_rule(const Field& field, int layer) {
  field.allow_only({"match", "use", "note"});
  if (const auto note = field.find("note"); note && !note->empty()) note->text();
  Rule rule{field.origin(), layer, read_match(field.require("match")), {}};
  for (const Field& entry : field.require("use").entries()) {
    rule.use.push_back({std::string(entry.key()), entry.text()});
  }
  return rule;
}

}  // namespace riffle::detail
