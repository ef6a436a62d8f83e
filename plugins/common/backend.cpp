#include "plugins/common/backend.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>

namespace riffle::plugin {
namespace {

Backend backend;

// Plain bytes, so that it still works while static objects are being destroyed.
thread_local char last_error[16384];

riffle_status fail(riffle_status status, const char* message) {
  set_text(last_error, message);
  return status;
}

template <class Body>
riffle_status guarded(const Body& body) noexcept {
  try {
    body();
    return RIFFLE_OK;
  } catch (const Error& error) {
    return fail(static_cast<riffle_status>(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return fail(RIFFLE_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return fail(RIFFLE_DEVICE_FAILED, error.what());
  }
}

QueuedDevice& queued(Device* device) { return static_cast<QueuedDevice&>(*device); }

Device* hand_over(std::unique_ptr<Device> device, riffle_device_info& info) {
  const std::size_t size = std::min(info.size, sizeof info);
  std::memcpy(&info, &device->info(), size);
  info.size = size;
  return device.release();
}

void add_devices(riffle_plugin& table) {
  table.device_count = [](std::int32_t* count) {
    return guarded([&] { *count = backend.count(); });
  };
  table.device_open = [](std::int32_t ordinal, riffle_device_info* info, Device** device) {
    return guarded([&] { *device = hand_over(backend.open(ordinal), *info); });
  };
  if (backend.open_target != nullptr) {
    table.target_open = [](const char* arch, riffle_device_info* info, Device** device) {
      return guarded([&] { *device = hand_over(backend.open_target(arch), *info); });
    };
  }
  table.device_close = [](Device* device) { delete device; };
  table.arch_distance = backend.arch_distance;
}

void add_memory(riffle_plugin& table) {
  table.allocate = [](Device* device, std::uint32_t kind, std::size_t bytes, void** memory) {
    return guarded([&] { *memory = device->allocate(kind, bytes); });
  };
  table.deallocate = [](Device* device, std::uint32_t kind, void* memory) {
    device->deallocate(kind, memory);
  };
  table.check_memory = [](Device* device, const void* memory, std::size_t bytes) {
    return guarded([&] { device->check_memory(memory, bytes); });
  };
  table.copy = [](Device* device, riffle_stream stream, void* to, const void* from, size_t bytes) {
    return guarded([&] { device->copy(stream, to, from, bytes); });
  };
  table.fill = [](Device* device, riffle_stream stream, void* to, std::uint8_t byte, size_t bytes) {
    return guarded([&] { device->fill(stream, to, byte, bytes); });
  };
}

void add_queues(riffle_plugin& table) {
  table.device_synchronize = [](Device* device) {
    return guarded([&] { queued(device).synchronize(); });
  };
  table.stream_create = [](Device* device, riffle_stream* stream) {
    return guarded([&] { *stream = queued(device).create_stream(); });
  };
  table.stream_destroy = [](Device* device, riffle_stream stream) {
    queued(device).destroy_stream(stream);
  };
  table.stream_synchronize = [](Device* device, riffle_stream stream) {
    return guarded([&] { queued(device).synchronize_stream(stream); });
  };
  table.stream_capturing = [](Device* device, riffle_stream stream) {
    return queued(device).capturing(stream) ? 1 : 0;
  };
  table.stream_wait = [](Device* device, riffle_stream stream, riffle_event* event) {
    return guarded([&] { queued(device).wait(stream, event); });
  };
  table.event_record = [](Device* device, riffle_stream stream, riffle_event** event) {
    return guarded([&] { *event = queued(device).record(stream); });
  };
  table.event_destroy = [](Device* device, riffle_event* event) {
    queued(device).destroy_event(event);
  };
  table.event_synchronize = [](Device* device, riffle_event* event) {
    return guarded([&] { queued(device).synchronize_event(event); });
  };
  table.event_seconds = [](Device* device, riffle_event* from, riffle_event* to, double* seconds) {
    return guarded([&] { *seconds = queued(device).seconds_between(from, to); });
  };
}

void add_plans(riffle_plugin& table) {
  table.plan_create = [](Device* device, const riffle_signature* signature,
                         const std::int64_t* policy, const riffle_cache* cache, Plan** plan) {
    return guarded([&] { *plan = device->plan(*signature, policy, *cache).release(); });
  };
  table.plan_destroy = [](Plan* plan) { delete plan; };
  table.plan_workspace = [](Plan* plan, std::int64_t rows, riffle_workspace* workspace) {
    return guarded([&] { plan->workspace(rows, *workspace); });
  };
  table.plan_describe = [](Plan* plan, std::int64_t rows, const riffle_observer* observer) {
    return guarded([&] { plan->describe(rows, *observer); });
  };
  table.plan_run = [](Plan* plan, riffle_stream stream, const riffle_call* call) {
    return guarded([&] { plan->run(stream, *call); });
  };
}

// Turns a status from the core back into an exception, with the message left on the way there.
void rethrow(riffle_status status) {
  if (status != RIFFLE_OK) throw Error(static_cast<ErrorCode>(status), last_error);
}

}  // namespace

const riffle_plugin* make_table(const Backend& implementation) {
  static const riffle_plugin table = [&] {
    backend = implementation;
    riffle_plugin made{};
    made.size = sizeof made;
    made.abi_major = RIFFLE_ABI_MAJOR;
    made.abi_minor = RIFFLE_ABI_MINOR;
    made.knobs = backend.knobs;
    made.last_error = []() -> const char* { return last_error; };
    add_devices(made);
    add_memory(made);
    if (backend.queued) add_queues(made);
    add_plans(made);
    return made;
  }();
  return &table;
}

std::string_view cached_code(const riffle_cache& cache, const std::string& name,
                             const std::string& source, const std::string& toolchain,
                             const std::function<Compiled()>& compile) {
  using Compile = std::function<Compiled()>;
  const riffle_compilation compilation{
      .size = sizeof compilation,
      .name = name.c_str(),
      .source = source.c_str(),
      .toolchain = toolchain.c_str(),
      .compile =
          [](void* context, riffle_emit emit, void* sink) {
            return guarded([&] {
              const Compiled made = (*static_cast<const Compile*>(context))();
              emit(sink, RIFFLE_ARTIFACT_CODE, made.code.data(), made.code.size());
              emit(sink, RIFFLE_ARTIFACT_LOG, made.log.data(), made.log.size());
              emit(sink, RIFFLE_ARTIFACT_ASSEMBLY, made.assembly.data(), made.assembly.size());
            });
          },
      .context = const_cast<Compile*>(&compile)};
  const void* code = nullptr;
  std::size_t bytes = 0;
  set_text(last_error, "the kernel cache failed");
  rethrow(cache.get(&cache, &compilation, &code, &bytes));
  return {static_cast<const char*>(code), bytes};
}

void report(const riffle_observer& observer, const riffle_launch& launch) {
  rethrow(observer.on_launch(&observer, &launch));
}

}  // namespace riffle::plugin
