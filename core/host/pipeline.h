// A host table's journey through a device whose memory is not the host's.
#pragma once

#include "core/host/arena.h"
#include "core/host/layout.h"

namespace riffle::detail {

using Progress = decltype(HostOptions::progress);

// Fills the call's outputs and returns the offsets. `arena` holds `layout.bytes`.
std::vector<std::int64_t> run_pipeline(const HostCall& call, const Layout& layout, Arena& arena,
                                       const Progress& progress);

}  // namespace riffle::detail
