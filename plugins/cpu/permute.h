// The primitives that move rows by their numbers: gather and scatter.
#pragma once

#include <memory>

#include "plugins/common/backend.h"
#include "plugins/cpu/policy.h"

namespace riffle::cpu {

std::unique_ptr<plugin::Plan> plan_permute(const riffle_signature& signature, const Policy& policy);

}  // namespace riffle::cpu
