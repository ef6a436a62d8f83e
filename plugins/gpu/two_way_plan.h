// Launch planning for the primitives that split rows by a predicate.
#pragma once

#include "plugins/gpu/device.h"
#include "plugins/gpu/policy.h"

namespace riffle::gpu {

std::unique_ptr<plugin::Plan> make_two_way_plan(Device& device, const riffle_signature& signature,
                                                const Policy& policy, const riffle_cache& cache);

}  // namespace riffle::gpu
