#include "plugins/cuda/module.h"

#include "plugins/cuda/driver.h"

namespace riffle::cuda {
namespace {

class CudaKernel : public gpu::Kernel {
 public:
  CudaKernel(CUcontext context, CUmodule module, const std::string& name, gpu::BlockShape block,
             const LaunchTraits& traits)
      : context_(context), block_(block), early_launches_(traits.early_launches) {
    const ContextScope scope(context);
    RIFFLE_CUDA(cuModuleGetFunction, &function_, module, name.c_str());
    // Plans share a function and may differ in their shared memory, so its limit is the device's.
    RIFFLE_CUDA(cuFuncSetAttribute, function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                traits.shared_bytes_per_block);
    RIFFLE_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks_, function_,
                static_cast<int>(block.threads), block.shared_bytes);
  }

  int blocks_per_multiprocessor() const override { return blocks_; }

  void launch(const gpu::Launch& launch) const override {
    CUlaunchAttribute early{};
    early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    early.value.programmaticStreamSerializationAllowed = 1;
    const gpu::Axes threads = launch.threads(block_);
    const CUlaunchConfig config{.gridDimX = launch.grid,
                                .gridDimY = launch.grid_y,
                                .gridDimZ = launch.grid_z,
                                .blockDimX = threads[0],
                                .blockDimY = threads[1],
                                .blockDimZ = threads[2],
                                .sharedMemBytes = block_.shared_bytes,
                                .hStream = static_cast<CUstream>(launch.stream),
                                .attrs = &early,
                                .numAttrs = launch.early && early_launches_ ? 1U : 0U};
    void* parameters[] = {launch.argument};
    const ContextScope scope(context_);
    RIFFLE_CUDA(cuLaunchKernelEx, &config, function_, parameters, nullptr);
  }

 private:
  CUcontext context_;
  CUfunction function_ = nullptr;
  gpu::BlockShape block_;
  int blocks_ = 0;
  bool early_launches_;
};

class CudaModule : public gpu::Module {
 public:
  CudaModule(CUcontext context, std::string_view code, const LaunchTraits& traits)
      : context_(context), traits_(traits) {
    const ContextScope scope(context);
    RIFFLE_CUDA(cuModuleLoadData, &module_, code.data());
  }
  CudaModule(const CudaModule&) = delete;
  CudaModule& operator=(const CudaModule&) = delete;
  ~CudaModule() override {
    const ContextScope scope(context_);
    driver().cuCtxSynchronize();
    driver().cuModuleUnload(module_);
  }

  std::unique_ptr<gpu::Kernel> kernel(const std::string& name,
                                      gpu::BlockShape block) const override {
    return std::make_unique<CudaKernel>(context_, module_, name, block, traits_);
  }

 private:
  CUcontext context_;
  CUmodule module_ = nullptr;
  LaunchTraits traits_;
};

}  // namespace

std::unique_ptr<gpu::Module> load_module(CUcontext context, std::string_view code,
                                         const LaunchTraits& traits) {
  return std::make_unique<CudaModule>(context, code, traits);
}

}  // namespace riffle::cuda
