// A compilation by NVRTC or hipRTC, whose interfaces differ only in their names.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugins/gpu/vendor_errors.h"

namespace riffle::gpu {

// `Api` has the type Handle; kFile, the source's name; `check`, which throws for a bad result; and
// the vendor's functions as `create`, `destroy`, `compile`, `log_size` and `log`.
template <class Api>
class RtcProgram {
 public:
  // Throws ErrorCode::compile_failed with the compiler's message.
  RtcProgram(const std::string& source, std::span<const std::string> options) {
    Api::check(Api::create(&handle_, source.c_str(), Api::kFile, 0, nullptr, nullptr));
    owner_.reset(&handle_);
    std::vector<const char*> arguments;
    for (const std::string& option : options) arguments.push_back(option.c_str());
    const auto result = Api::compile(handle_, static_cast<int>(arguments.size()), arguments.data());
    if (result != decltype(result){}) throw_compile_error(log());
  }
  RtcProgram(const RtcProgram&) = delete;
  RtcProgram& operator=(const RtcProgram&) = delete;

  // A product of the compilation, by the vendor's pair of functions for it.
  std::string bytes(auto size_of, auto get) const {
    std::size_t size = 0;
    Api::check(size_of(handle_, &size));
    std::string made(size, '\0');
    if (size != 0) Api::check(get(handle_, made.data()));
    return made;
  }
  std::string text(auto size_of, auto get) const {
    std::string made = bytes(size_of, get);
    std::erase(made, '\0');
    return made;
  }
  std::string log() const { return text(Api::log_size, Api::log); }

 private:
  struct Destroy {
    void operator()(typename Api::Handle* handle) const { Api::destroy(handle); }
  };

  typename Api::Handle handle_ = nullptr;
  std::unique_ptr<typename Api::Handle, Destroy> owner_;
};

}  // namespace riffle::gpu
