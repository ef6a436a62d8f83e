// One entry of a tuning table.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/scalar.h"
#include "riffle/explain.h"

namespace riffle::detail {

class Field;

// What rules can match on.
struct Work {
  Primitive primitive = Primitive::partition;
  Order order = Order::stable;
  std::int64_t item_bytes = 0;  // The widest column that is read or moved.
  std::int64_t row_bytes = 0;   // All of those columns together.
  std::int64_t columns = 0;     // How many those are.
  std::int64_t items = 0;
  std::int64_t buckets = 0;  // 0 for the primitives that have none.

  void add_column(Type type) {
    const auto bytes = static_cast<std::int64_t>(type.bytes());
    item_bytes = std::max(item_bytes, bytes);
    row_bytes += bytes;
    ++columns;
  }
};

// The sizes of Work that `match` bounds with min_NAME and max_NAME.
struct Measure {
  std::string_view name;
  std::int64_t Work::* member;
};
inline constexpr std::array kMeasures{
    Measure{"items", &Work::items},         Measure{"item_bytes", &Work::item_bytes},
    Measure{"row_bytes", &Work::row_bytes}, Measure{"columns", &Work::columns},
    Measure{"buckets", &Work::buckets},
};

// Both ends count.
struct Range {
  std::int64_t min = 0;
  std::int64_t max = kUnlimited;

  bool contains(std::int64_t value) const { return min <= value && value <= max; }
};

// An empty list matches anything.
struct Match {
  std::vector<Text> backends;
  std::vector<Text> archs;
  std::vector<Primitive> primitives;
  std::vector<Order> orders;
  std::vector<std::int64_t> item_bytes;
  std::array<Range, kMeasures.size()> ranges;

  // The values of Work::items at which `work` would match; empty if none.
  Range lengths(const Work& work) const;
};

struct Rule {
  struct Use {
    std::string knob;
    Text value;  // As written: only the plugin knows what is legal.
  };

  std::string origin;
  int layer = 0;  // The built-in files share one; each later file has a greater one.
  Match match;
  std::vector<Use> use;
};

Rule read_rule(const Field& field, int layer);

}  // namespace riffle::detail
