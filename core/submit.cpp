#include "core/submit.h"

#include "core/access.h"
#include "core/fail.h"

namespace riffle::detail {
namespace {

// Debug mode: logs each launch, and waits for it, so that a failure shows where it happens.
LaunchObserver launch_logger(const StreamState& stream, Primitive primitive, std::int64_t rows) {
  return LaunchObserver([&stream, primitive, rows](const riffle_launch& launch) -> riffle_status {
    const DeviceState& device = *stream.device();
    device.environment().log(fmt::format(
        "{} of {} rows on {}: launch {}, grid {}, block {}, {} shared bytes ({})",
        name_of(primitive), rows, device.info().id, launch.kernel, launch.grid, launch.block,
        launch.shared_bytes, launch.detail != nullptr ? launch.detail : ""));
    if (!device.queued()) return RIFFLE_OK;
    return device.plugin().stream_synchronize(device.handle(), stream.native());
  });
}

void lend_scratch(StreamState& stream, const Buffer& scratch, const riffle_workspace& needs,
                  riffle_call& call) {
  const ScratchLayout layout(needs);
  expect_scratch(scratch, layout.bytes);
  std::size_t bytes = scratch.bytes();
  if (layout.bytes == 0) return;
  void* start = scratch.data();
  call.state = std::align(ScratchLayout::kAlignment, 0, start, bytes);
  call.state_bytes = needs.state_bytes;
  call.scratch = static_cast<char*>(start) + layout.scratch_offset;
  stream.fill(call.state, 0, call.state_bytes);
}

}  // namespace

Explanation::Launch explain_launch(const riffle_launch& launch, const DeviceInfo& device) {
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

void submit(StreamState& stream, const Recipe& recipe, riffle_call& call, Arguments& arguments,
            const Options& options, bool may_fault) {
  if (options.scratch) arguments.write(options.scratch, {"scratch"});
  arguments.check_overlap();

  DeviceState& device = *stream.device();
  const Plan& plan = *device.plans().choose(recipe, call.rows, options.tuning).plan;
  const riffle_workspace needs = plan.workspace(call.rows);
  std::optional<LaunchObserver> logger;
  if (device.environment().config.debug) {
    call.observer = &logger.emplace(launch_logger(stream, recipe.primitive, call.rows));
  }

  const auto lock = stream.lock();
  if (may_fault) call.fault = stream.fault();
  if (!options.scratch) return stream.run_pooled(plan, needs, call);
  lend_scratch(stream, options.scratch, needs, call);
  plan.run(stream.native(), call);
}

Explanation explain_plan(const Device& device, const Recipe& recipe, std::int64_t rows,
                         const Options& options) {
  const auto& [policy, plan] = Access::state(device)->plans().choose(recipe, rows, options.tuning);
  Explanation explanation;
  explanation.rule = policy.rule;
  explanation.policy = policy.settings;
  explanation.scratch_bytes = ScratchLayout(plan->workspace(rows)).bytes;
  plan->describe(rows, LaunchObserver([&](const riffle_launch& launch) {
                   explanation.launches.push_back(explain_launch(launch, device.info()));
                   return RIFFLE_OK;
                 }));
  explanation.kernels = plan->kernels();
  return explanation;
}

std::size_t plan_scratch_bytes(const Device& device, const Recipe& recipe, std::int64_t rows,
                               const Options& options) {
  const Plan& plan = *Access::state(device)->plans().choose(recipe, rows, options.tuning).plan;
  return ScratchLayout(plan.workspace(rows)).bytes;
}

}  // namespace riffle::detail
