#include "riffle/explain.h"

#include "core/access.h"
#include "core/device_state.h"
#include "core/fail.h"
#include "core/memory.h"
#include "core/operators/bucket_functions.h"

namespace riffle {
namespace {

using detail::Access;

const detail::PlanCache::Choice& choose(const Device& device, Primitive primitive,
                                        const Shape& input, const Routing& routing,
                                        const Options& options) {
  // Routing's alternatives are in the order of Route.
  constexpr std::array kNeeds{"an Op", "Buckets", "the Type of its row numbers"};
  const auto route = static_cast<std::size_t>(detail::traits_of(primitive).routing);
  if (routing.index() != route) {
    detail::refuse("{} needs {}", detail::name_of(primitive), kNeeds.at(route));
  }
  for (const Type type : input.columns) detail::checked_bytes(type, input.rows);

  const auto plan_for = [&](const Op& op, std::int64_t buckets) -> const auto& {
    const detail::Signature signature(primitive, options.order, input.columns, op, buckets);
    return Access::state(device)->plans().choose(signature, input.rows, options.tuning);
  };
  if (const auto* op = std::get_if<Op>(&routing)) return plan_for(*op, 0);
  if (const auto* buckets = std::get_if<Buckets>(&routing)) {
    return plan_for(Access::op(*buckets), buckets->count());
  }
  return plan_for(detail::row_numbers(Access::buffer({}, nullptr, std::get<Type>(routing), 0)), 0);
}

Explanation::Launch convert(const riffle_launch& launch, const DeviceInfo& device) {
  const auto resident = static_cast<double>(launch.block * launch.blocks_per_multiprocessor);
  const auto room = static_cast<double>(device.threads_per_multiprocessor);
  return {.kernel = launch.kernel,
          .detail = launch.detail != nullptr ? launch.detail : "",
          .grid = launch.grid,
          .block = launch.block,
          .shared_bytes = launch.shared_bytes,
          .blocks_per_multiprocessor = launch.blocks_per_multiprocessor,
          .occupancy = room > 0 ? resident / room : 0};
}

}  // namespace

Shape shape_of(Columns columns) {
  Shape shape;
  for (const Buffer& column : columns) shape.columns.push_back(column.type());
  if (!columns.empty()) shape.rows = columns[0].size();
  return shape;
}

Explanation explain(const Device& device, Primitive primitive, const Shape& input,
                    const Routing& routing, const Options& options) {
  const auto& [policy, plan] = choose(device, primitive, input, routing, options);
  Explanation explanation;
  explanation.rule = policy.rule;
  explanation.policy = policy.settings;
  explanation.scratch_bytes = detail::ScratchLayout(plan->workspace(input.rows)).bytes;
  plan->describe(input.rows, detail::LaunchObserver([&](const riffle_launch& launch) {
                   explanation.launches.push_back(convert(launch, device.info()));
                   return RIFFLE_OK;
                 }));
  explanation.kernels = plan->kernels();
  return explanation;
}

std::size_t scratch_bytes(const Device& device, Primitive primitive, const Shape& input,
                          const Routing& routing, const Options& options) {
  const detail::Plan& plan = *choose(device, primitive, input, routing, options).plan;
  return detail::ScratchLayout(plan.workspace(input.rows)).bytes;
}

}  // namespace riffle
