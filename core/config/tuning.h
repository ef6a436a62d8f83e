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

struct Policy {
  std::vector<std::int64_t> values;  // One for each of the plugin's knobs.
  std::vector<Explanation::Setting> settings;
  std::string rule;
  // The lengths, around Work::items, for which the same rules match. Both ends count.
  std::int64_t min_items = 0;
  std::int64_t max_items = 0;
};

// A warning for each `arch` in the backend's rules that its plugin does not take for an
// architecture. `arch` is the device's.
std::vector<std::string> unknown_archs(const Config& config, const std::string& backend,
                                       const riffle_plugin& plugin, const std::string& arch);

// The rules that apply to one device.
class Tuning {
 public:
  // Checks every rule for `backend`, of any architecture, against the plugin's knobs.
  Tuning(const Config& config, const std::string& backend, const riffle_plugin& plugin,
         const std::string& arch);

  // Throws ErrorCode::invalid_argument for an override that the plugin's knobs do not allow.
  Policy choose(const Work& work, const std::map<std::string, std::string>& overrides) const;

 private:
  struct Choice {
    std::size_t knob;
    std::int64_t value;
  };
  struct CheckedRule {
    std::string origin;
    Match match;
    std::vector<Choice> choices;
  };

  Choice check(const Rule::Use& use) const;
  CheckedRule check(const Rule& rule) const;
  void set(Policy& policy, Choice choice, const std::string& origin) const;

  std::string backend_;
  std::vector<const riffle_knob*> knobs_;  // The plugin's own, so it must stay loaded.
  std::vector<CheckedRule> rules_;
};

}  // namespace riffle::detail
