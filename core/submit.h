// The last steps of every primitive: choose the plan, lend it memory, and run or explain it.
#pragma once

#include "core/arguments.h"
#include "core/recipe.h"

namespace riffle::detail {

// `call` is complete but for its scratch, state, fault and observer. `arguments` has all its
// buffers but the caller's scratch.
void submit(StreamState& stream, const Recipe& recipe, riffle_call& call, Arguments& arguments,
            const Options& options, bool may_fault = false);

Explanation::Launch explain_launch(const riffle_launch& launch, const DeviceInfo& device);
Explanation explain_plan(const Device& device, const Recipe& recipe, std::int64_t rows,
                         const Options& options);
std::size_t plan_scratch_bytes(const Device& device, const Recipe& recipe, std::int64_t rows,
                               const Options& options);

}  // namespace riffle::detail
