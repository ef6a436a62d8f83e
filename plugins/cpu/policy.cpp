#include "plugins/cpu/policy.h"

#include "plugins/cpu/team.h"

namespace riffle::cpu {
namespace {

constexpr const char* kSimdNames[] = {"best", "avx3", "avx2", "sse4", "baseline", nullptr};

constexpr riffle_knob choice(const char* name, const char* const* choices) {
  return {sizeof(riffle_knob), name, choices, 0, 0, 0, 0};
}

constexpr riffle_knob number(const char* name, std::int64_t min, std::int64_t max,
                             std::int64_t preset, std::uint64_t flags = 0) {
  return {sizeof(riffle_knob), name, nullptr, min, max, preset, flags};
}

constexpr riffle_knob kKernel = choice("kernel", kKernelNames);
constexpr riffle_knob kThreads = number("threads", 0, kMaxThreads, 0);
constexpr riffle_knob kThreadBytes = number("thread_bytes", 1 << 12, 1 << 30, 1 << 19);
constexpr riffle_knob kBlockBytes =
    number("block_bytes", 1 << 13, 1 << 22, 1 << 18, RIFFLE_KNOB_POWER_OF_TWO);
constexpr riffle_knob kTileBytes =
    number("tile_bytes", 256, kMaxTileBytes, 4096, RIFFLE_KNOB_POWER_OF_TWO);
constexpr riffle_knob kPrefetchBytes = number("prefetch_bytes", 0, 1 << 16, 4096);
constexpr riffle_knob kStores = choice("stores", kStoresNames);
constexpr riffle_knob kSimd = choice("simd", kSimdNames);

constexpr const riffle_knob* kKnobs[] = {&kKernel,     &kThreads,   &kThreadBytes,
                                         &kBlockBytes, &kTileBytes, &kPrefetchBytes,
                                         &kStores,     &kSimd,      nullptr};

}  // namespace

Policy::Policy(const std::int64_t* values) {
  const auto value = [&](const riffle_knob& knob) {
    return values[std::ranges::find(kKnobs, &knob) - kKnobs];
  };
  kernel = static_cast<Kernel>(value(kKernel));
  threads = static_cast<int>(value(kThreads));
  thread_bytes = value(kThreadBytes);
  block_bytes = value(kBlockBytes);
  tile_bytes = value(kTileBytes);
  prefetch_bytes = value(kPrefetchBytes);
  if (value(kStores) != 0) stores = static_cast<Stores>(value(kStores) - 1);
  simd = static_cast<Simd>(value(kSimd));
}

const riffle_knob* const* knobs() { return kKnobs; }

}  // namespace riffle::cpu
