// What all the devices of one Runtime share.
#pragma once

#include <functional>
#include <string_view>

#include "core/cache/kernel_cache.h"
#include "core/config/config.h"
#include "riffle/runtime.h"

namespace riffle::detail {

struct Environment {
  explicit Environment(const RuntimeOptions& options);

  Config config;
  KernelCache cache;
  std::function<void(std::string_view)> log;
};

}  // namespace riffle::detail
