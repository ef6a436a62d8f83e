#include "plugins/gpu/device.h"

#include "plugins/gpu/two_way_plan.h"

namespace riffle::gpu {

std::unique_ptr<plugin::Plan> Device::plan(const riffle_signature& signature,
                                           const std::int64_t* policy, const riffle_cache& cache) {
  if (signature.primitive > RIFFLE_COUNT) {
    throw Error(ErrorCode::unsupported, "the plugin is older than this primitive");
  }
  return make_two_way_plan(*this, signature, Policy::from(policy), cache);
}

}  // namespace riffle::gpu
