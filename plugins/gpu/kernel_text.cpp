#include "plugins/gpu/kernel_text.h"

#include <array>

namespace riffle::gpu {
namespace {

// Each file follows those that it includes.
constexpr const char* kShared =
    "#line 1 \"arguments.h\"\n"
#include "plugins/gpu/kernels/arguments.h.inc"
    "#line 1 \"vendor.h\"\n"
#include "plugins/gpu/kernels/vendor.h.inc"
    "#line 1 \"words.h\"\n"
#include "plugins/gpu/kernels/words.h.inc"
    "#line 1 \"tile.h\"\n"
#include "plugins/gpu/kernels/tile.h.inc"
    "#line 1 \"block_sum.h\"\n"
#include "plugins/gpu/kernels/block_sum.h.inc"
    "#line 1 \"endings.h\"\n"
#include "plugins/gpu/kernels/endings.h.inc"
    "#line 1 \"store.h\"\n"
#include "plugins/gpu/kernels/store.h.inc"
    ;

// In the order of Family.
constexpr std::array<const char*, 3> kFamilies{
    "#line 1 \"row_mask.h\"\n"
#include "plugins/gpu/kernels/row_mask.h.inc"
    "#line 1 \"rank.h\"\n"
#include "plugins/gpu/kernels/rank.h.inc"
    "#line 1 \"tile_states.h\"\n"
#include "plugins/gpu/kernels/tile_states.h.inc"
    "#line 1 \"staging.h\"\n"
#include "plugins/gpu/kernels/staging.h.inc"
    "#line 1 \"two_way.h\"\n"
#include "plugins/gpu/kernels/two_way.h.inc"
    "#line 1 \"adaptive.h\"\n"
#include "plugins/gpu/kernels/adaptive.h.inc"
    ,
    "#line 1 \"bucket_count.h\"\n"
#include "plugins/gpu/kernels/bucket_count.h.inc"
    "#line 1 \"bucket_rank.h\"\n"
#include "plugins/gpu/kernels/bucket_rank.h.inc"
    "#line 1 \"bucket_scatter.h\"\n"
#include "plugins/gpu/kernels/bucket_scatter.h.inc"
    ,
    "#line 1 \"permute.h\"\n"
#include "plugins/gpu/kernels/permute.h.inc"
};

}  // namespace

std::string kernel_text(Family family) {
  return std::string(kShared) + kFamilies.at(static_cast<std::size_t>(family));
}

}  // namespace riffle::gpu
