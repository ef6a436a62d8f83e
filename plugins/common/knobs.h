// Declaring a plugin's knobs.
#pragma once

#include <array>
#include <cstdint>

#include "riffle/plugin.h"

namespace riffle::plugin {

constexpr riffle_knob choice(const char* name, const char* const* choices,
                             std::int64_t preset = 0) {
  return {sizeof(riffle_knob), name, choices, 0, 0, preset, 0};
}

constexpr riffle_knob number(const char* name, std::int64_t min, std::int64_t max,
                             std::int64_t preset, std::uint64_t flags = 0) {
  return {sizeof(riffle_knob), name, nullptr, min, max, preset, flags};
}

// The knobs of static arrays, in order, as riffle_plugin::knobs lists them.
template <std::size_t... Counts>
constexpr auto knob_list(const std::array<riffle_knob, Counts>&... groups) {
  std::array<const riffle_knob*, (Counts + ... + 1)> list{};
  std::size_t at = 0;
  const auto add = [&](const auto& group) {
    for (const riffle_knob& knob : group) list[at++] = &knob;
  };
  (add(groups), ...);
  return list;
}

}  // namespace riffle::plugin
