#include "plugins/gpu/kernel_text.h"

namespace riffle::gpu {

const char* const kBlockKernels =
    "#line 1 \"arguments.h\"\n"
#include "plugins/gpu/kernels/arguments.h.inc"
    "#line 1 \"vendor.h\"\n"
#include "plugins/gpu/kernels/vendor.h.inc"
    "#line 1 \"words.h\"\n"
#include "plugins/gpu/kernels/words.h.inc"
    "#line 1 \"wave_fold.h\"\n"
#include "plugins/gpu/kernels/wave_fold.h.inc"
    "#line 1 \"block_sum.h\"\n"
#include "plugins/gpu/kernels/block_sum.h.inc"
    "#line 1 \"endings.h\"\n"
#include "plugins/gpu/kernels/endings.h.inc"
    ;

const char* const kTileKernels =
    "#line 1 \"tile.h\"\n"
#include "plugins/gpu/kernels/tile.h.inc"
    "#line 1 \"store.h\"\n"
#include "plugins/gpu/kernels/store.h.inc"
    ;

const char* const kTileStateKernels = "#line 1 \"tile_states.h\"\n"
#include "plugins/gpu/kernels/tile_states.h.inc"
    ;

const char* const kBucketCountKernels = "#line 1 \"bucket_count.h\"\n"
#include "plugins/gpu/kernels/bucket_count.h.inc"
    ;

}  // namespace riffle::gpu
