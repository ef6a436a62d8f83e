// Launch planning: a plan for each family of primitives.
#pragma once

#include "plugins/gpu/device.h"
#include "plugins/gpu/policy.h"

namespace riffle::gpu {

struct Request {
  Device& device;
  const riffle_signature& signature;
  Policy policy;
  const riffle_cache& cache;
};

std::unique_ptr<plugin::Plan> make_two_way_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_bucket_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_histogram_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_permute_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_loop_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_reduce_plan(const Request& request);
std::unique_ptr<plugin::Plan> make_product_plan(const Request& request);

// Whether a bucket function can give an id that is out of range.
inline bool needs_checks(const riffle_operator& op) {
  return op.kind == RIFFLE_OPERATOR_TEXT || op.kind == RIFFLE_OPERATOR_IDS;
}

}  // namespace riffle::gpu
