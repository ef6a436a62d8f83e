#include "tests/support/policies.h"

#include <algorithm>

#include "plugins/common/dot_knobs.h"

namespace riffle::test {
namespace {

std::vector<std::string> values_of(const Knob& knob, std::size_t limit, Random& random) {
  std::vector<std::string> values = knob.choices;
  if (values.empty()) {
    const auto room = static_cast<std::int64_t>(limit);
    const std::int64_t step = std::max<std::int64_t>(1, (knob.max - knob.min) / (4 * room));
    for (std::int64_t value = knob.min; value < knob.max;) {
      values.push_back(std::to_string(value));
      value += knob.power_of_two ? std::max<std::int64_t>(value, 1) : draw(random, 1, step);
    }
    values.push_back(std::to_string(knob.max));
  }
  if (values.size() > limit) {
    std::swap(values[1], values.back());
    std::shuffle(values.begin() + 2, values.end(), random);
    values.resize(limit);
  }
  std::shuffle(values.begin(), values.end(), random);
  return values;
}

// The sparse products have tests of their own, and these knobs would multiply the others' kernels.
std::vector<Knob> routing_knobs(const Device& device) {
  std::vector<Knob> knobs = device.knobs();
  std::erase_if(knobs, [](const Knob& knob) {
    return std::ranges::any_of(plugin::kDotKnobs, [&](auto& dot) { return knob.name == dot.name; });
  });
  return knobs;
}

}  // namespace

Policy least_policy(const Device& device) {
  Policy policy;
  for (const Knob& knob : routing_knobs(device)) {
    if (knob.choices.empty()) policy[knob.name] = std::to_string(knob.min);
  }
  return policy;
}

std::vector<Policy> choice_policies(const Device& device, const Policy& base) {
  const std::vector<Knob> knobs = routing_knobs(device);
  std::vector<Policy> policies{base};
  for (const Knob& knob : knobs)
    policies.resize(std::max(policies.size(), knob.choices.size()), base);
  for (const auto& knob : knobs) {
    for (std::size_t index = 0; index < policies.size() && !knob.choices.empty(); ++index) {
      policies[index][knob.name] = knob.choices[index % knob.choices.size()];
    }
  }
  return policies;
}

std::vector<Policy> covering_policies(const Device& device, std::size_t limit, Random& random) {
  std::map<std::string, std::vector<std::string>> values;
  std::size_t count = 1;
  for (const Knob& knob : routing_knobs(device)) {
    values[knob.name] = values_of(knob, limit, random);
    count = std::max(count, values[knob.name].size());
  }
  std::vector<Policy> policies(count);
  for (std::size_t index = 0; index < count; ++index) {
    for (const auto& [name, list] : values) policies[index][name] = list[index % list.size()];
  }
  return policies;
}

}  // namespace riffle::test
