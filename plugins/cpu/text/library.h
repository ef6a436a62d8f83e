// A shared library, loaded from its bytes. It holds no descriptor and leaves no file.
#pragma once

#include <memory>
#include <string_view>

namespace riffle::cpu {

class Library {
 public:
  explicit Library(std::string_view code);

  // The function is valid while this object lives.
  template <class Function>
  Function function(const char* name) const {
    return reinterpret_cast<Function>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace riffle::cpu
