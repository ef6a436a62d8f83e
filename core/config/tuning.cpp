#include "core/config/tuning.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "riffle/error.h"

namespace riffle::detail {
namespace {

constexpr std::int64_t kNominalItemBytes = 4;

template <class T>
std::vector<T> until_null(const T* list) {
  std::vector<T> items;
  while (list && *list) items.push_back(*list++);
  return items;
}

std::int64_t parse_knob(const riffle_knob& knob, const Text& text) {
  if (knob.choices) {
    const auto choices = until_null(knob.choices);
    const std::vector<std::string_view> words(choices.begin(), choices.end());
    return static_cast<std::int64_t>(parse_word(text, knob.name, words));
  }
  const std::int64_t value = parse_integer(text, knob.name, knob.min, knob.max);
  if ((knob.flags & RIFFLE_KNOB_POWER_OF_TWO) && !std::has_single_bit<std::uint64_t>(value)) {
    refuse_at(text.origin, fmt::format("{} is {}, and must be a power of two from {} to {}",
                                       knob.name, value, knob.min, knob.max));
  }
  return value;
}

// The legal value that covers about as many bytes as `value` items of the nominal size.
std::int64_t scale(const riffle_knob& knob, std::int64_t value, std::int64_t item_bytes) {
  if (knob.choices || !(knob.flags & RIFFLE_KNOB_SCALES_WITH_ITEM) || item_bytes == 0) return value;
  const std::int64_t bytes = std::min(value, kUnlimited / kNominalItemBytes) * kNominalItemBytes;
  const std::int64_t scaled = std::clamp(bytes / item_bytes, knob.min, knob.max);
  if (!(knob.flags & RIFFLE_KNOB_POWER_OF_TWO)) return scaled;
  return static_cast<std::int64_t>(
      std::max(std::bit_floor<std::uint64_t>(scaled), std::bit_ceil<std::uint64_t>(knob.min)));
}

// From the device to the nearest architecture that the rule names, if any carries over.
std::optional<int> arch_distance(const Rule& rule, const riffle_plugin& plugin,
                                 const std::string& arch) {
  std::optional<int> least;
  for (const auto& [table, origin] : rule.match.archs) {
    if (table == lower_case(arch)) return 0;
    const int distance =
        plugin.arch_distance ? plugin.arch_distance(arch.c_str(), table.c_str()) : -1;
    if (distance >= 0) least = std::min(distance, least.value_or(distance));
  }
  return least;
}

}  // namespace

std::vector<std::string> unknown_archs(const Config& config, const std::string& backend,
                                       const riffle_plugin& plugin, const std::string& arch) {
  std::vector<std::string> warnings;
  if (plugin.arch_distance == nullptr) return warnings;
  for (const Rule& rule : config.rules) {
    // In a rule for several backends, a name may be another's.
    if (rule.match.backends.size() != 1 || rule.match.backends[0].value != backend) continue;
    for (const auto& [table, origin] : rule.match.archs) {
      if (table == lower_case(arch) || plugin.arch_distance(table.c_str(), table.c_str()) >= 0) {
        continue;
      }
      warnings.push_back(
          fmt::format("warning: {}: arch is {}, which is no architecture of {} and never matches; "
                      "write it as `riffle devices` does, such as {}",
                      origin, in_quotes(table), backend, arch));
    }
  }
  return warnings;
}

Tuning::Tuning(const Config& config, const std::string& backend, const riffle_plugin& plugin,
               const std::string& arch)
    : backend_(backend), knobs_(until_null(plugin.knobs)) {
  std::vector<std::pair<const Rule*, std::optional<int>>> candidates;
  std::map<int, int> nearest;  // By layer: the least distance in it and in those before it.
  int least = std::numeric_limits<int>::max();
  for (const Rule& rule : config.rules) {
    if (std::ranges::count(rule.match.backends, backend, &Text::value) == 0) continue;
    const std::optional<int> distance = arch_distance(rule, plugin, arch);
    candidates.emplace_back(&rule, distance);
    nearest[rule.layer] = least = std::min(least, distance.value_or(least));
  }
  for (const auto& [rule, distance] : candidates) {
    CheckedRule checked = check(*rule);
    if (rule->match.archs.empty() || distance == nearest[rule->layer]) {
      rules_.push_back(std::move(checked));
    }
  }
}

Policy Tuning::choose(const Work& work, const std::map<std::string, std::string>& overrides) const {
  Policy policy;
  policy.values.resize(knobs_.size());
  policy.settings.resize(knobs_.size());
  policy.max_items = kUnlimited;
  for (std::size_t i = 0; i < knobs_.size(); ++i) set(policy, {i, knobs_[i]->preset}, "the plugin");

  for (const CheckedRule& rule : rules_) {
    const Range lengths = rule.match.lengths(work);
    if (work.items > lengths.max) {
      policy.min_items = std::max(policy.min_items, lengths.max + 1);
    } else if (work.items < lengths.min) {
      policy.max_items = std::min(policy.max_items, lengths.min - 1);
    } else {
      policy.min_items = std::max(policy.min_items, lengths.min);
      policy.max_items = std::min(policy.max_items, lengths.max);
      policy.rule = rule.origin;
      for (auto [knob, value] : rule.choices) {
        if (rule.match.item_bytes.empty()) value = scale(*knobs_[knob], value, work.item_bytes);
        set(policy, {knob, value}, rule.origin);
      }
    }
  }

  try {
    for (const auto& [knob, value] : overrides) {
      set(policy, check({knob, {value, "the call's tuning"}}), "the call");
    }
  } catch (const Error& error) {
    throw Error(ErrorCode::invalid_argument, error.what());
  }
  return policy;
}

Tuning::Choice Tuning::check(const Rule::Use& use) const {
  std::vector<std::string_view> names(knobs_.size());
  std::ranges::transform(knobs_, names.begin(), &riffle_knob::name);
  const std::size_t knob = parse_word({use.knob, use.value.origin}, backend_ + " knob", names);
  return {knob, parse_knob(*knobs_[knob], use.value)};
}

Tuning::CheckedRule Tuning::check(const Rule& rule) const {
  CheckedRule checked{rule.origin, rule.match, {}};
  for (const Rule::Use& use : rule.use) checked.choices.push_back(check(use));
  return checked;
}

void Tuning::set(Policy& policy, Choice choice, const std::string& origin) const {
  const riffle_knob& knob = *knobs_[choice.knob];
  policy.values[choice.knob] = choice.value;
  policy.settings[choice.knob] = {
      knob.name, knob.choices ? knob.choices[choice.value] : std::to_string(choice.value), origin};
}

}  // namespace riffle::detail
