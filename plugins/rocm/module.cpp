#include "plugins/rocm/module.h"

#include <fmt/format.h>

#include "plugins/rocm/hip.h"

namespace riffle::rocm {
namespace {

class HipKernel : public gpu::Kernel {
 public:
  HipKernel(int ordinal, hipModule_t module, const std::string& name, gpu::BlockShape block)
      : ordinal_(ordinal), block_(block) {
    const DeviceScope scope(ordinal);
    RIFFLE_HIP(hipModuleGetFunction, &function_, module, name.c_str());
    RIFFLE_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, &blocks_, function_,
               static_cast<int>(block.threads), block.shared_bytes);
  }

  int blocks_per_multiprocessor() const override { return blocks_; }

  // HIP has no early launch.
  void launch(const gpu::Launch& launch) const override {
    const gpu::Axes threads = launch.threads(block_);
    if (launch.grid > UINT32_MAX / threads[0]) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} blocks of {} threads exceed HIP's limit of {} threads a launch",
                              launch.grid, threads[0], UINT32_MAX));
    }
    std::size_t bytes = launch.argument_bytes;
    void* buffer[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, launch.argument,
                      HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes, HIP_LAUNCH_PARAM_END};
    const DeviceScope scope(ordinal_);
    RIFFLE_HIP(hipModuleLaunchKernel, function_, launch.grid, launch.grid_y, launch.grid_z,
               threads[0], threads[1], threads[2], block_.shared_bytes,
               static_cast<hipStream_t>(launch.stream), nullptr, buffer);
  }

 private:
  int ordinal_;
  hipFunction_t function_ = nullptr;
  gpu::BlockShape block_;
  int blocks_ = 0;
};

class HipModule : public gpu::Module {
 public:
  HipModule(int ordinal, std::string_view code) : ordinal_(ordinal) {
    const DeviceScope scope(ordinal);
    RIFFLE_HIP(hipModuleLoadData, &module_, code.data());
  }
  HipModule(const HipModule&) = delete;
  HipModule& operator=(const HipModule&) = delete;
  ~HipModule() override {
    release(ordinal_, hipDeviceSynchronize);
    release(ordinal_, [&] { return hipModuleUnload(module_); });
  }

  std::unique_ptr<gpu::Kernel> kernel(const std::string& name,
                                      gpu::BlockShape block) const override {
    return std::make_unique<HipKernel>(ordinal_, module_, name, block);
  }

 private:
  int ordinal_;
  hipModule_t module_ = nullptr;
};

}  // namespace

std::unique_ptr<gpu::Module> load_module(int ordinal, std::string_view code) {
  return std::make_unique<HipModule>(ordinal, code);
}

}  // namespace riffle::rocm
