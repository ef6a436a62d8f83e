// The plugin ABI as C++ classes. A plugin implements these, throws riffle::Error, and exports
// make_table's result. plugin.h states the contract of each method.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "riffle/error.h"
#include "riffle/plugin.h"

struct riffle_plan {
  virtual ~riffle_plan() = default;

  virtual void workspace(std::int64_t rows, riffle_workspace& workspace) = 0;
  virtual void describe(std::int64_t rows, const riffle_observer& observer) = 0;
  virtual void run(riffle_stream stream, const riffle_call& call) = 0;
};

struct riffle_device {
  virtual ~riffle_device() = default;

  virtual const riffle_device_info& info() const = 0;
  virtual void* allocate(std::uint32_t kind, std::size_t bytes) = 0;
  virtual void deallocate(std::uint32_t kind, void* memory) noexcept = 0;
  virtual void check_memory(const void* memory, std::size_t bytes) = 0;
  virtual void copy(riffle_stream stream, void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(riffle_stream stream, void* to, std::uint8_t byte, std::size_t bytes) = 0;
  virtual std::unique_ptr<riffle_plan> plan(const riffle_signature& signature,
                                            const std::int64_t* policy,
                                            const riffle_cache& cache) = 0;
};

namespace riffle::plugin {

using Device = riffle_device;
using Plan = riffle_plan;

// A device whose work is queued, and ends after the call returns.
class QueuedDevice : public Device {
 public:
  virtual void synchronize() = 0;
  virtual riffle_stream create_stream() = 0;
  virtual void destroy_stream(riffle_stream stream) noexcept = 0;
  virtual void synchronize_stream(riffle_stream stream) = 0;
  virtual bool capturing(riffle_stream) noexcept { return false; }
  virtual void wait(riffle_stream stream, riffle_event* event) = 0;
  virtual riffle_event* record(riffle_stream stream) = 0;
  virtual void destroy_event(riffle_event* event) noexcept = 0;
  virtual void synchronize_event(riffle_event* event) = 0;
  virtual double seconds_between(riffle_event* from, riffle_event* to) = 0;
};

struct Backend {
  const riffle_knob* const* knobs = nullptr;
  bool queued = false;  // Whether `open` returns QueuedDevices.
  int (*count)() = nullptr;
  std::unique_ptr<Device> (*open)(int ordinal) = nullptr;
  std::unique_ptr<Device> (*open_target)(const std::string& arch) = nullptr;  // Optional.
  std::int32_t (*arch_distance)(const char* device_arch, const char* table_arch) = nullptr;
};

// The table for riffle_plugin_entry to return. A library holds one backend.
const riffle_plugin* make_table(const Backend& backend);

struct Compiled {
  std::string code;
  std::string log;
  std::string assembly;
};

// The code for `source`, from the core's cache or else from `compile`. It outlives the plan.
std::string_view cached_code(const riffle_cache& cache, const std::string& name,
                             const std::string& source, const std::string& toolchain,
                             const std::function<Compiled()>& compile);

// Tells the observer of a launch, and throws if it reports a failure.
void report(const riffle_observer& observer, const riffle_launch& launch);

// Copies text into one of riffle_device_info's fields, cutting it to fit.
template <std::size_t N>
void set_text(char (&field)[N], std::string_view text) {
  field[text.copy(field, N - 1)] = '\0';
}

}  // namespace riffle::plugin
