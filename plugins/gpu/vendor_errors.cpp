#include "plugins/gpu/vendor_errors.h"

#include <regex>

#include "core/fail.h"

namespace riffle::gpu {

void throw_compile_error(const std::string& log) {
  // NVRTC writes "operator(1): error" where the other compilers write "operator:1: error".
  const std::regex place(R"(\((\d+)\): (?=error|warning|catastrophic|note))");
  detail::fail(ErrorCode::compile_failed, "the operator did not compile:\n{}",
               std::regex_replace(log, place, ":$1: "));
}

void throw_out_of_memory(std::size_t free_bytes) {
  detail::fail(ErrorCode::out_of_memory, "{} bytes are free", free_bytes);
}

void refuse_unknown_memory(const void* address, const char* which, std::string_view backend,
                           int ordinal) {
  detail::refuse(
      "the view's {}, {}, is not in device, managed or pinned memory of {}:{}: upload host data "
      "first",
      which, address, backend, ordinal);
}

void refuse_foreign_memory(const void* address, std::string_view backend, int owner, int ordinal) {
  detail::refuse("the view at {0} is memory of the device {1}:{2}, not of {1}:{3}", address,
                 backend, owner, ordinal);
}

}  // namespace riffle::gpu
