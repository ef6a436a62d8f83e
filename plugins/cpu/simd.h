// The choice among the instruction sets that the Highway kernels are compiled for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "plugins/cpu/mask.h"

namespace riffle::cpu {

// One that this CPU lacks means `best`.
enum class Simd { best, avx3, avx2, sse4, baseline };

// Asks for the lines of `bytes` bytes that lie `distance` past `memory`. It is a hint, which reads
// nothing and cannot fault.
template <int Locality = 2>
[[gnu::always_inline]] inline void prefetch(const void* memory, std::size_t distance,
                                            std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += kLineBytes) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(memory) + distance + line;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie outside every object.
    __builtin_prefetch(reinterpret_cast<void*>(address), 0, Locality);
  }
}

// The same, into the first-level cache, for lines about to be written. Intel's cores fetch a line
// for a store only when the stores before it are done, so their misses would not overlap.
[[gnu::always_inline]] inline void prefetch_output(const void* memory, std::size_t distance,
                                                   std::size_t bytes) {
  prefetch<3>(memory, distance, bytes);
}

}  // namespace riffle::cpu

// The version of a Highway function for a Simd, in a file that has exported it.
#define RIFFLE_FOR_SIMD(simd, function)                                  \
  [](::riffle::cpu::Simd wanted) {                                       \
    using Pointer = decltype(&HWY_STATIC_DISPATCH(function));            \
    const std::pair<std::int64_t, Pointer> versions[] = {                \
        {0, nullptr},                                                    \
        {HWY_AVX3, HWY_CHOOSE_AVX3(function)},                           \
        {HWY_AVX2, HWY_CHOOSE_AVX2(function)},                           \
        {HWY_SSE4, HWY_CHOOSE_SSE4(function)},                           \
        {HWY_STATIC_TARGET, &HWY_STATIC_DISPATCH(function)}};            \
    static const std::int64_t supported = hwy::SupportedTargets();       \
    const auto [target, version] = versions[static_cast<int>(wanted)];   \
    if ((supported & target) != 0 && version != nullptr) return version; \
    hwy::GetChosenTarget().Update(supported);                            \
    return static_cast<Pointer>(&HWY_DYNAMIC_DISPATCH(function));        \
  }(simd)
