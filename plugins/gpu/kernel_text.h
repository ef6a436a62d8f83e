// The files of kernels/ that families share, as the build embeds them. In a program, each file
// follows those that it includes.
#pragma once

namespace riffle::gpu {

// What waves and blocks do together.
extern const char* const kBlockKernels;
// Tiles of a table's rows. They follow kBlockKernels.
extern const char* const kTileKernels;
// What blocks tell each other of their tiles. It follows kBlockKernels.
extern const char* const kTileStateKernels;
// Counting by bucket. It follows kTileKernels.
extern const char* const kBucketCountKernels;

}  // namespace riffle::gpu
