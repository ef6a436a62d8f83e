#pragma once

#include <stdexcept>
#include <string>

#define RIFFLE_API __attribute__((visibility("default")))

namespace riffle {

/// The first six equal the statuses of plugin.h.
enum class ErrorCode {
  invalid_argument = 1,
  unsupported,
  out_of_memory,
  compile_failed,
  no_device,
  device_failed,
  bad_config,
  bad_file,
};

/// The one exception type that Riffle throws.
class RIFFLE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace riffle
