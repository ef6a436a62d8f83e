// Precedes Highway in the files that compile a loop for each of many types. To keep the build
// short, they leave out the instruction sets that add little to the next lower one.
#pragma once

#undef HWY_WANT_AVX3_DL
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_SSE4 | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
