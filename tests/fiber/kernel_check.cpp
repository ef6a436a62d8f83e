// Instances of every kernel, under policies like those that plugins/gpu/two_way_layout.cpp writes.
#define RIFFLE_WAVE 64
#include "tests/fiber/intrinsics.h"
// The intrinsics come first.
#include "plugins/gpu/kernels/two_way.h"

namespace riffle_gpu {

struct Limit {
  u32 value;
};

inline bool evaluate(const Limit& limit, u16 key, const riffle_op::Record<u8, 3>& record) {
  return key + u32{record[0]} < limit.value;
}

template <Rest Kind>
struct SamplePolicy {
  static constexpr u32 kThreads = 128;
  static constexpr u32 kGroup = 4;
  static constexpr u32 kRounds = 2;
  static constexpr bool kLoadOnce = Kind == Rest::apart;
  static constexpr bool kBallotScan = Kind == Rest::apart;
  static constexpr Rest kRest = Kind;
  static constexpr bool kIndices = Kind == Rest::dropped;
  static constexpr bool kHasLead = !kIndices;
  static constexpr int kLeadKey = Kind == Rest::after ? 0 : -1;
  static constexpr u32 kKeySlots = 2;
  static constexpr u32 kPayloadSlots = 2;
  static constexpr u32 kPayloadWords = kIndices ? 0 : 1 | 8;
  static constexpr bool kPayloadRecords = !kIndices;
  using Lead = u16;
  using Parameters = Limit;
  using Classifier = riffle_gpu::Classifier<SamplePolicy, Key<SamplePolicy, 0, u16, true>,
                                            Key<SamplePolicy, 1, riffle_op::Record<u8, 3>, false>>;
};

template void count_tiles<SamplePolicy<Rest::after>, true>(
    const Arguments<SamplePolicy<Rest::after>>&);
template void sweep<SamplePolicy<Rest::reversed>, false>(
    const Arguments<SamplePolicy<Rest::reversed>>&);
template void sweep<SamplePolicy<Rest::apart>, true>(const Arguments<SamplePolicy<Rest::apart>>&);
template void resident(const Arguments<SamplePolicy<Rest::after>>&);
template void resident(const Arguments<SamplePolicy<Rest::dropped>>&);

}  // namespace riffle_gpu
