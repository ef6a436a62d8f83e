// sparse_dot and masked_product.
#pragma once

#include "plugins/common/backend.h"
#include "plugins/cpu/policy.h"

namespace riffle::cpu {

std::unique_ptr<plugin::Plan> plan_sparse(const riffle_signature& signature, const Policy& policy,
                                          const riffle_cache& cache);

}  // namespace riffle::cpu
