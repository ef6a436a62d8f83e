#include "plugins/cuda/driver.h"

#include <fmt/format.h>

#include <boost/dll/shared_library.hpp>
#include <boost/preprocessor/stringize.hpp>

#include "riffle/error.h"

namespace riffle::cuda {
namespace {

const char* text_of(const Driver& table, CUresult result) {
  const char* text = nullptr;
  return table.cuGetErrorString(result, &text) == CUDA_SUCCESS ? text : "an unknown error";
}

Driver load() {
  std::error_code missing;
  const boost::dll::shared_library library(
      "libcuda.so.1", missing,
      boost::dll::load_mode::search_system_folders |
          static_cast<boost::dll::load_mode::type>(RTLD_NODELETE));
  if (missing) {
    throw Error(ErrorCode::no_device, "no NVIDIA driver is installed: libcuda.so.1 did not load");
  }
  const auto find = [&]<class Function>(Function*& function, const char* symbol) {
    if (!library.has(symbol)) {
      throw Error(ErrorCode::no_device,
                  fmt::format("the NVIDIA driver lacks {}: install one for CUDA {} or later",
                              symbol, CUDA_VERSION / 1000));
    }
    function = &library.get<Function>(symbol);
  };
  Driver table{};
#define RIFFLE_FIND(name) find(table.name, BOOST_PP_STRINGIZE(name));
  RIFFLE_CUDA_FUNCTIONS(RIFFLE_FIND)
#undef RIFFLE_FIND

  if (const CUresult result = table.cuInit(0); result != CUDA_SUCCESS) {
    throw Error(ErrorCode::no_device,
                fmt::format("the NVIDIA driver did not start: {}", text_of(table, result)));
  }
  int version = 0;
  if (table.cuDriverGetVersion(&version) != CUDA_SUCCESS || version / 1000 < CUDA_VERSION / 1000) {
    throw Error(ErrorCode::no_device,
                fmt::format("the NVIDIA driver is for CUDA {}, and this plugin was built for {}: "
                            "update the driver",
                            version / 1000, CUDA_VERSION / 1000));
  }
  return table;
}

}  // namespace

const Driver& driver() {
  static const Driver table = load();
  return table;
}

void throw_error(CUresult result, const char* call) {
  throw Error(
      result == CUDA_ERROR_OUT_OF_MEMORY ? ErrorCode::out_of_memory : ErrorCode::device_failed,
      fmt::format("{} failed: {}", call, text_of(driver(), result)));
}

}  // namespace riffle::cuda
