// The files of kernels/, as the build embeds them.
#pragma once

#include <string>

namespace riffle::gpu {

enum class Family { two_way, buckets, permute };

std::string kernel_text(Family family);

}  // namespace riffle::gpu
