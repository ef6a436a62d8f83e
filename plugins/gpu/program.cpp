#include "plugins/gpu/program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

namespace riffle::gpu {
namespace {

std::string source_of(const ProgramText& text, std::size_t part) {
  std::string source =
      fmt::format("{}{}{}\n#line 1 \"policy\"\nnamespace riffle_gpu {{\n{}}}\n", text.op,
                  kBlockKernels, fmt::join(text.kernels, ""), text.policy);
  for (const Entry& entry : text.entries) {
    if (entry.part != part) continue;
    source += fmt::format(
        "RIFFLE_KERNEL({}, {}) {}(const riffle_gpu::Arguments<riffle_gpu::Policy> arguments) {{\n"
        "  using namespace riffle_gpu;\n  {}(arguments);\n}}\n",
        entry.block.threads, entry.min_blocks, entry.name, entry.function);
  }
  return source;
}

}  // namespace

std::string_view compile_program(const Device& device, const riffle_cache& cache,
                                 const std::string& name, const std::string& text) {
  const Compiler& compiler = device.compiler();
  const std::string source = fmt::format("#define RIFFLE_WAVE {}\n#line 1 \"intrinsics.h\"\n{}{}",
                                         device.info().wave_width, compiler.intrinsics(), text);
  return plugin::cached_code(cache, name, source, compiler.toolchain(),
                             [&] { return compiler.compile(source); });
}

Program::Program(Device& device, const riffle_cache& cache, ProgramText text)
    : detail_(text.detail) {
  const auto code = [&](std::size_t part) {
    return compile_program(device, cache, std::ranges::find(text.entries, part, &Entry::part)->name,
                           source_of(text, part));
  };
  std::vector<std::future<std::string_view>> parts;
  for (std::size_t part = 0; part <= std::ranges::max(text.entries, {}, &Entry::part).part;
       ++part) {
    parts.push_back(std::async(part == 0 ? std::launch::deferred : std::launch::async, code, part));
  }
  for (auto& part : parts) modules_.push_back(device.shared_module(part.get()));

  for (Entry& entry : text.entries) {
    auto kernel = modules_.at(entry.part)->kernel(entry.name, entry.block);
    const std::int64_t resident =
        std::max(kernel->blocks_per_multiprocessor(), 1) * device.info().multiprocessors;
    kernels_.push_back({std::move(entry), std::move(kernel), static_cast<std::uint32_t>(resident)});
  }
}

void Program::describe(std::size_t entry, std::uint32_t grid,
                       const riffle_observer& observer) const {
  const Loaded& loaded = kernels_[entry];
  plugin::report(observer,
                 {.size = sizeof(riffle_launch),
                  .kernel = loaded.entry.name.c_str(),
                  .detail = detail_.c_str(),
                  .grid = grid,
                  .block = loaded.entry.block.threads,
                  .shared_bytes = loaded.entry.block.shared_bytes,
                  .blocks_per_multiprocessor = loaded.kernel->blocks_per_multiprocessor()});
}

}  // namespace riffle::gpu
