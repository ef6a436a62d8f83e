// The primitives that split rows by a predicate: partition, partition_copy, select and count.
#pragma once

#include <memory>

#include "plugins/common/backend.h"
#include "plugins/cpu/policy.h"

namespace riffle::cpu {

std::unique_ptr<plugin::Plan> plan_two_way(const riffle_signature& signature, const Policy& policy,
                                           const riffle_cache& cache);

}  // namespace riffle::cpu
