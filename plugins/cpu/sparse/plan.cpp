#include "plugins/cpu/sparse/plan.h"

namespace riffle::cpu {

std::unique_ptr<plugin::Plan> plan_sparse(const riffle_signature&, const Policy&,
                                          const riffle_cache&) {
  throw Error(ErrorCode::unsupported, "it has no such kernel");
}

}  // namespace riffle::cpu
