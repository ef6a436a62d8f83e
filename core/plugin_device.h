// An open device of a plugin.
#pragma once

#include <string>
#include <variant>

#include "riffle/device.h"
#include "riffle/plugin.h"

namespace riffle::detail {

// An ordinal, or the architecture of a stand-in.
using DeviceAddress = std::variant<int, std::string>;

class PluginDevice {
 public:
  PluginDevice(const std::string& backend, const riffle_plugin& plugin,
               const DeviceAddress& address);
  PluginDevice(const PluginDevice&) = delete;
  PluginDevice& operator=(const PluginDevice&) = delete;
  ~PluginDevice() { plugin_.device_close(handle_); }

  const riffle_plugin& plugin() const { return plugin_; }
  riffle_device* handle() const { return handle_; }
  const DeviceInfo& info() const { return info_; }
  // Whether work may still be running when a call returns.
  bool queued() const { return plugin_.stream_create != nullptr; }
  // Whether both stand for one processor, even if two Runtimes opened them.
  bool same_as(const PluginDevice& other) const {
    return this == &other ||
           (plugin_.device_open == other.plugin_.device_open && info_.id == other.info_.id);
  }

  // Throws the plugin's message for any status but RIFFLE_OK.
  void check(riffle_status status) const {
    if (status != RIFFLE_OK) throw_error(status);
  }
  // Calls one of the plugin's functions on this device, and checks its status.
  template <class Function, class... Args>
  void call(Function riffle_plugin::* function, Args... args) const {
    check((plugin_.*function)(handle_, args...));
  }
  // False if that failed.
  bool wait_until_idle() const noexcept {
    return !queued() || plugin_.device_synchronize(handle_) == RIFFLE_OK;
  }
  // Refuses a stand-in.
  void require_hardware() const;

 protected:
  DeviceInfo info_;

 private:
  [[noreturn]] void throw_error(riffle_status status) const;

  riffle_plugin plugin_;
  riffle_device* handle_ = nullptr;
  bool stand_in_;
};

}  // namespace riffle::detail
