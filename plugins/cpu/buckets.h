// The primitives that sort rows into buckets: partition, permutation and histogram.
#pragma once

#include <memory>

#include "plugins/common/backend.h"
#include "plugins/cpu/policy.h"

namespace riffle::cpu {

std::unique_ptr<plugin::Plan> plan_buckets(const riffle_signature& signature, const Policy& policy,
                                           const riffle_cache& cache);

}  // namespace riffle::cpu
