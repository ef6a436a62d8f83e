// How a host table shares out a budget of device memory.
#pragma once

#include <cstdint>

#include "core/host/host_call.h"

namespace riffle::detail {

struct Layout {
  std::int64_t chunk_rows = 0;     // All the rows, if the table goes in one piece.
  int slots = 1;                   // The chunks that are on the device at once.
  std::int64_t scratch_bytes = 0;  // For each slot.
  std::int64_t kept_rows = 0;      // The first rows' keys stay there after counting: whole chunks.
  std::int64_t bytes = 0;          // The size of an Arena that holds it all.
};

// The most threads that copy for one call.
int most_lanes();

// Compiles the kernels that the layout needs. If the budget suits none, the result is the smallest
// layout there is.
Layout lay_out(const HostCall& call, std::int64_t budget);
// The budget that a layout needs.
std::int64_t least_budget(const Layout& layout);

inline std::int64_t divide_up(std::int64_t amount, std::int64_t unit) {
  return (amount + unit - 1) / unit;
}

}  // namespace riffle::detail
