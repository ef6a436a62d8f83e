#include "plugins/cpu/policy.h"

#include "plugins/cpu/team.h"

namespace riffle::cpu {
namespace {

constexpr const char* kSimdNames[] = {"best", "avx3", "avx2", "sse4", "baseline", nullptr};
constexpr const char* kIdsNames[] = {"auto", "recomputed", "kept", nullptr};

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
constexpr riffle_knob kMethod = choice("method", kMethodNames);
constexpr riffle_knob kSlotBytes =
    number("slot_bytes", kLineBytes, 1024, 512, RIFFLE_KNOB_POWER_OF_TWO);
constexpr riffle_knob kGroups = number("groups", 2, 4096, 256, RIFFLE_KNOB_POWER_OF_TWO);
constexpr riffle_knob kIds = choice("ids", kIdsNames);

constexpr const riffle_knob* kKnobs[] = {
    &kKernel, &kThreads, &kThreadBytes, &kBlockBytes, &kTileBytes, &kPrefetchBytes, &kStores,
    &kSimd,   &kMethod,  &kSlotBytes,   &kGroups,     &kIds,       nullptr};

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
  method = static_cast<Method>(value(kMethod));
  slot_bytes = value(kSlotBytes);
  groups = value(kGroups);
  if (value(kIds) != 0) keeps_ids = value(kIds) == 2;
}

int Policy::threads_for(std::size_t bytes, std::size_t jobs) const {
  const int wanted = threads != 0 ? threads : cpu::threads_for(bytes, thread_bytes);
  return static_cast<int>(std::clamp<std::size_t>(jobs, 1, wanted));
}

Stores Policy::stores_for(std::size_t output_bytes, int team) const {
  return stores.value_or(outgrows_caches(output_bytes, team) ? Stores::streaming : Stores::direct);
}

const riffle_knob* const* knobs() { return kKnobs; }

}  // namespace riffle::cpu
