#include "plugins/gpu/plans.h"

namespace riffle::gpu {

std::unique_ptr<plugin::Plan> make_loop_plan(const Request&) {
  throw Error(ErrorCode::unsupported, "it has no such kernel");
}

}  // namespace riffle::gpu
