// A program that is compiled when it is first needed, by whichever thread needs it.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "plugins/gpu/program.h"

namespace riffle::gpu {

class LazyProgram {
 public:
  LazyProgram(Device& device, const riffle_cache& cache, std::function<ProgramText()> text)
      : device_(device), cache_(cache), text_(std::move(text)) {}

  const Program& get() {
    const std::lock_guard lock(mutex_);
    if (!program_) program_.emplace(device_, cache_, text_());
    return *program_;
  }

 private:
  Device& device_;
  const riffle_cache& cache_;
  std::function<ProgramText()> text_;
  std::mutex mutex_;
  std::optional<Program> program_;
};

}  // namespace riffle::gpu
