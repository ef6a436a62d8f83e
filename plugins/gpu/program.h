// Kernel source, put together, compiled through the cache and loaded.
#pragma once

#include <vector>

#include "plugins/gpu/device.h"
#include "plugins/gpu/kernel_text.h"

namespace riffle::gpu {

struct Entry {
  std::string name;
  std::string function;  // The template instance that is its body. It takes Arguments<Policy>.
  BlockShape block;
  std::uint32_t min_blocks = 1;
  // Each part of a program is compiled on a thread of its own, which shortens the wait for it.
  std::size_t part = 0;
};

struct ProgramText {
  std::vector<const char*> kernels;  // Those that follow kBlockKernels.
  std::string_view op;               // riffle_operator::source
  std::string policy;                // Defines the struct Policy.
  std::string detail;                // The same in words, for observers.
  std::vector<Entry> entries;
};

// The code for `text`, which follows the vendor's intrinsics, from the cache or else the compiler.
std::string_view compile_program(const Device& device, const riffle_cache& cache,
                                 const std::string& name, const std::string& text);

class Program {
 public:
  Program(Device& device, const riffle_cache& cache, ProgramText text);

  std::size_t size() const { return kernels_.size(); }
  // The blocks of this entry that the device can hold at once.
  std::uint32_t resident_blocks(std::size_t entry) const { return kernels_[entry].resident; }

  void launch(std::size_t entry, const Launch& launch, const riffle_observer* observer) const {
    kernels_[entry].kernel->launch(launch);
    if (observer != nullptr) describe(entry, launch.grid, *observer);
  }
  void describe(std::size_t entry, std::uint32_t grid, const riffle_observer& observer) const;

 private:
  struct Loaded {
    Entry entry;
    std::unique_ptr<Kernel> kernel;
    std::uint32_t resident;
  };

  std::string detail_;
  std::vector<std::shared_ptr<const Module>> modules_;  // One for each part.
  std::vector<Loaded> kernels_;
};

}  // namespace riffle::gpu
