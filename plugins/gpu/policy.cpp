#include "plugins/gpu/policy.h"

#include <array>

#include "plugins/gpu/device.h"

namespace riffle::gpu {
namespace {

constexpr const char* kKernels[] = {"resident", "one_pass", "two_pass", nullptr};
constexpr const char* kLoadPaths[] = {"cached", "streaming", nullptr};
constexpr const char* kScans[] = {"shuffle", "ballot", nullptr};
constexpr const char* kLaunches[] = {"plain", "early", nullptr};

constexpr riffle_knob choice(const char* name, const char* const* choices, std::int64_t preset) {
  return {sizeof(riffle_knob), name, choices, 0, 0, preset, 0};
}

constexpr riffle_knob number(const char* name, std::int64_t min, std::int64_t max,
                             std::int64_t preset, std::uint64_t flags = 0) {
  return {sizeof(riffle_knob), name, nullptr, min, max, preset, flags};
}

// In the order of Policy's fields.
constexpr std::array kKnobs{
    choice("kernel", kKernels, 1),
    number("block_threads", 32, 1024, 256),
    number("items_per_thread", 1, 128, 16, RIFFLE_KNOB_SCALES_WITH_ITEM),
    number("min_blocks", 1, 16, 1),
    number("vector_bytes", 1, 16, 16, RIFFLE_KNOB_POWER_OF_TWO),
    choice("load_path", kLoadPaths, 0),
    choice("block_scan", kScans, 0),
    choice("launch", kLaunches, 0),
};

constexpr auto kKnobList = [] {
  std::array<const riffle_knob*, kKnobs.size() + 1> list{};
  for (std::size_t at = 0; at < kKnobs.size(); ++at) list[at] = &kKnobs[at];
  return list;
}();

}  // namespace

const riffle_knob* const* knobs() { return kKnobList.data(); }

Policy Policy::from(const std::int64_t* values) {
  const auto next = [&] { return static_cast<std::uint32_t>(*values++); };
  return {.method = static_cast<Method>(next()),
          .block_threads = next(),
          .items_per_thread = next(),
          .min_blocks = next(),
          .vector_bytes = next(),
          .load_once = next() != 0,
          .ballot_scan = next() != 0,
          .early_launch = next() != 0};
}

}  // namespace riffle::gpu
