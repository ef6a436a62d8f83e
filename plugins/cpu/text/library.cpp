#include "plugins/cpu/text/library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <string>

#include "riffle/error.h"

namespace riffle::cpu {
namespace {

[[noreturn]] void fail(const char* reason) {
  throw Error(ErrorCode::compile_failed,
              fmt::format("cannot load the compiled operator: {}", reason));
}

// dlopen returns the library that it has loaded under the same name, and descriptors are reused. So
// each load spells its path in a new way, with a serial number's bits as steps that go nowhere.
std::string fresh_path(int descriptor) {
  static std::atomic<std::uint64_t> loads = 0;
  std::string path = "/proc/self/fd/";
  for (std::uint64_t serial = ++loads; serial != 0; serial /= 2) {
    path += serial % 2 != 0 ? "./" : "/";
  }
  return path + std::to_string(descriptor);
}

void* load(std::string_view code) {
  const int descriptor = memfd_create("riffle-operator", MFD_CLOEXEC);
  if (descriptor < 0) fail(std::strerror(errno));
  const std::unique_ptr<const int, void (*)(const int*)> closer(
      &descriptor, [](const int* open) { close(*open); });
  while (!code.empty()) {
    const ssize_t written = write(descriptor, code.data(), code.size());
    if (written < 0) fail(std::strerror(errno));
    code.remove_prefix(written);
  }
  void* const handle = dlopen(fresh_path(descriptor).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) fail(dlerror());
  return handle;
}

}  // namespace

Library::Library(std::string_view code) : handle_(load(code), dlclose) {}

void* Library::symbol(const char* name) const {
  void* const address = dlsym(handle_.get(), name);
  if (address == nullptr) fail(dlerror());
  return address;
}

}  // namespace riffle::cpu
