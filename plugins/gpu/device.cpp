#include "plugins/gpu/device.h"

#include "plugins/gpu/plans.h"

namespace riffle::gpu {

std::unique_ptr<plugin::Plan> Device::plan(const riffle_signature& signature,
                                           const std::int64_t* policy, const riffle_cache& cache) {
  const Request request{*this, signature, Policy::from(policy, info()), cache};
  switch (signature.primitive) {
    case RIFFLE_PARTITION:
    case RIFFLE_PARTITION_COPY:
    case RIFFLE_SELECT:
    case RIFFLE_SELECT_INDICES:
    case RIFFLE_COUNT:
      return make_two_way_plan(request);
    case RIFFLE_BUCKET_PARTITION:
    case RIFFLE_PERMUTATION:
      return make_bucket_plan(request);
    case RIFFLE_HISTOGRAM:
      return make_histogram_plan(request);
    case RIFFLE_GATHER:
    case RIFFLE_SCATTER:
      return make_permute_plan(request);
    case RIFFLE_PARALLEL_FOR:
      return make_loop_plan(request);
    case RIFFLE_REDUCE:
    case RIFFLE_INCLUSIVE_SCAN:
    case RIFFLE_EXCLUSIVE_SCAN:
    case RIFFLE_DOT:
      return make_reduce_plan(request);
    case RIFFLE_SPARSE_DOT:
    case RIFFLE_MASKED_PRODUCT:
      return make_product_plan(request);
    default:
      throw Error(ErrorCode::unsupported, "the plugin is older than this primitive");
  }
}

std::shared_ptr<const Module> Device::shared_module(std::string_view code) {
  const std::lock_guard lock(modules_mutex_);
  std::weak_ptr<const Module>& known = modules_[code.data()];
  std::shared_ptr<const Module> module = known.lock();
  if (!module) known = module = load(code);
  return module;
}

}  // namespace riffle::gpu
