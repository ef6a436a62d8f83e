/* A plugin in plain C, with two devices in host memory, that can only count int32 by a built-in
 * comparison. Each FIXTURE_ macro builds it with one fault. */
/* NOLINTBEGIN(misc-unused-parameters, clang-analyzer-security.insecureAPI.*) */
#include <stdlib.h>
#include <string.h>

#include "riffle/plugin.h"

#ifdef FIXTURE_needy
int fixture_dependency(void);
#endif

static _Thread_local const char* message = "";

static riffle_status fail(riffle_status status, const char* text) {
  message = text;
  return status;
}

static const char* last_error(void) { return message; }

static riffle_status device_count(int32_t* count) {
  *count = 2;
#ifdef FIXTURE_needy
  *count = fixture_dependency();
#endif
#ifdef FIXTURE_driverless
  return fail(RIFFLE_NO_DEVICE, "the toy driver is too old");
#endif
  return RIFFLE_OK;
}

static riffle_status device_open(int32_t ordinal, riffle_device_info* info,
                                 riffle_device** device) {
  static char devices[2];
  const riffle_device_info facts = {
      .size = info->size, .name = "Toy", .arch = "toy", .memory_bytes = 1 << 20, .host_memory = 1};
  *info = facts;
  *device = (riffle_device*)&devices[ordinal];
  return RIFFLE_OK;
}

static void device_close(riffle_device* device) {}

static riffle_status allocate(riffle_device* device, uint32_t kind, size_t bytes, void** memory) {
  *memory = aligned_alloc(256, (bytes + 255) / 256 * 256);
  return *memory != NULL ? RIFFLE_OK : fail(RIFFLE_OUT_OF_MEMORY, "the toy is full");
}

static void deallocate(riffle_device* device, uint32_t kind, void* memory) { free(memory); }

static riffle_status copy(riffle_device* device, riffle_stream stream, void* to, const void* from,
                          size_t bytes) {
  memcpy(to, from, bytes);
  return RIFFLE_OK;
}

static riffle_status fill(riffle_device* device, riffle_stream stream, void* to, uint8_t byte,
                          size_t bytes) {
  memset(to, byte, bytes);
  return RIFFLE_OK;
}

static riffle_status plan_create(riffle_device* device, const riffle_signature* signature,
                                 const int64_t* policy, const riffle_cache* cache,
                                 riffle_plan** plan) {
  if (signature->primitive != RIFFLE_COUNT || signature->op->kind != RIFFLE_OPERATOR_INSIDE ||
      signature->key_types[0].scalar != RIFFLE_INT32) {
    return fail(RIFFLE_UNSUPPORTED, "it has one trick");
  }
  *plan = (riffle_plan*)device;
  return RIFFLE_OK;
}

static void plan_destroy(riffle_plan* plan) {}

static riffle_status plan_run(riffle_plan* plan, riffle_stream stream, const riffle_call* call) {
  const int32_t* keys = call->keys[0];
  const int32_t low = (int32_t)call->parameters[0];
  const int32_t high = (int32_t)call->parameters[1];
  *call->sizes = 0;
  for (int64_t row = 0; row < call->rows; ++row) {
    *call->sizes += low <= keys[row] && keys[row] <= high;
  }
  return RIFFLE_OK;
}

#ifdef FIXTURE_entryless
#define riffle_plugin_entry riffle_plugin_misspelt
#endif

RIFFLE_PLUGIN_EXPORT const riffle_plugin* riffle_plugin_entry(void) {
  static riffle_plugin table = {.size = sizeof table,
                                .abi_major = RIFFLE_ABI_MAJOR,
                                .abi_minor = RIFFLE_ABI_MINOR,
                                .last_error = last_error,
                                .device_count = device_count,
                                .device_open = device_open,
                                .device_close = device_close,
                                .allocate = allocate,
                                .deallocate = deallocate,
                                .copy = copy,
                                .fill = fill,
                                .plan_create = plan_create,
                                .plan_destroy = plan_destroy,
                                .plan_run = plan_run};
#ifdef FIXTURE_future
  table.abi_major = 77;
#endif
#ifdef FIXTURE_incomplete
  table.deallocate = NULL;
#endif
#ifdef FIXTURE_short
  table.size = offsetof(riffle_plugin, plan_create);
#endif
  return &table;
}
/* NOLINTEND(misc-unused-parameters, clang-analyzer-security.insecureAPI.*) */
