// From the config's rules to the policy for one call.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/config/config.h"
#include "riffle/explain.h"
#include "riffle/plugin.h"

namespace riffle::detail {

// What rules can match on.
struct Work {
  Primitive primitive = Primitive::partition;
  Order order = Order::stable;
  std::int64_t item_bytes = 0;  // The widest column that is read or moved.
  std::int64_t row_bytes = 0;   // All of those columns together.
  std::int64_t columns = 0;     // How many those are.
  std::int64_t items = 0;
};

struct Policy {
  std::vector<std::int64_t> values;  // One for each of the plugin's knobs.
  std::vector<Explanation::Setting> settings;
  std::string rule;
  // The lengths, around Work::items, for which the same rules match. Both ends count.
  std::int64_t min_items = 0;
  std::int64_t max_items = 0;
};

// The rules that apply to one device.
class Tuning {
 public:
  // Checks every rule for `backend`, of any architecture, against the plugin's knobs.
  Tuning(const Config& config, const std::string& backend, const riffle_plugin& plugin,
         const std::string& arch);

  // Throws ErrorCode::invalid_argument for an override that the plugin's knobs do not allow.
  Policy choose(const Work& work, const std::map<std::string, std::string>& overrides) const;
};

}  // namespace riffle::detail
