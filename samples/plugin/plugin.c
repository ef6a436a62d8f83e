// The backend `sample`: count, select and stable partition by a built-in operator, on one thread.
// It finishes each call before it returns, so it needs no streams or events.
#include <riffle/plugin.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const int64_t kMemoryBytes = INT64_C(1) << 36;

static _Thread_local const char* message = "";

static const char* last_error(void) { return message; }

static riffle_status fail(riffle_status status, const char* why) {
  message = why;
  return status;
}

// ---- The device and its memory ----

static riffle_status device_count(int32_t* count) {
  *count = 1;
  return RIFFLE_OK;
}

static riffle_status device_open(int32_t ordinal, riffle_device_info* info,
                                 riffle_device** device) {
  (void)ordinal;
  // An older libriffle has a shorter struct.
  const size_t size = info->size < sizeof *info ? info->size : sizeof *info;
  const riffle_device_info facts = {.size = size,
                                    .name = "one thread of the host",
                                    .arch = "scalar",
                                    .memory_bytes = kMemoryBytes,
                                    .max_grid = {1, 1, 1},
                                    .max_block = {1, 1, 1},
                                    .default_block = {1, 1, 1},
                                    .multiprocessors = 1,
                                    .threads_per_multiprocessor = 1,
                                    .threads_per_block = 1,
                                    .wave_width = 1,
                                    .host_memory = 1};
  memcpy(info, &facts, size);
  *device = NULL;  // This one has no state.
  return RIFFLE_OK;
}

static void device_close(riffle_device* device) { (void)device; }

static riffle_status allocate(riffle_device* device, uint32_t kind, size_t bytes, void** memory) {
  (void)device, (void)kind;
  *memory = bytes <= (size_t)kMemoryBytes ? aligned_alloc(256, (bytes + 255) / 256 * 256) : NULL;
  return *memory ? RIFFLE_OK : fail(RIFFLE_OUT_OF_MEMORY, "the host has too little memory");
}

static void deallocate(riffle_device* device, uint32_t kind, void* memory) {
  (void)device, (void)kind;
  free(memory);
}

static riffle_status copy(riffle_device* device, riffle_stream stream, void* to, const void* from,
                          size_t bytes) {
  (void)device, (void)stream;
  memcpy(to, from, bytes);
  return RIFFLE_OK;
}

static riffle_status fill(riffle_device* device, riffle_stream stream, void* to, uint8_t byte,
                          size_t bytes) {
  (void)device, (void)stream;
  memset(to, byte, bytes);
  return RIFFLE_OK;
}

// ---- The built-in operators ----

typedef bool (*Inside)(const void* keys, int64_t row, const uint64_t* bounds);

#define DEFINE_INSIDE(name, Key, Bound)                                     \
  static bool name(const void* keys, int64_t row, const uint64_t* bounds) { \
    Bound low, high;                                                        \
    memcpy(&low, &bounds[0], sizeof low);                                   \
    memcpy(&high, &bounds[1], sizeof high);                                 \
    const Key key = ((const Key*)keys)[row];                                \
    return low <= key && key <= high;                                       \
  }
DEFINE_INSIDE(inside_int8, int8_t, int32_t)
DEFINE_INSIDE(inside_uint8, uint8_t, int32_t)
DEFINE_INSIDE(inside_int16, int16_t, int32_t)
DEFINE_INSIDE(inside_uint16, uint16_t, int32_t)
DEFINE_INSIDE(inside_int32, int32_t, int32_t)
DEFINE_INSIDE(inside_uint32, uint32_t, uint32_t)
DEFINE_INSIDE(inside_int64, int64_t, int64_t)
DEFINE_INSIDE(inside_uint64, uint64_t, uint64_t)
DEFINE_INSIDE(inside_float32, float, float)
DEFINE_INSIDE(inside_float64, double, double)

static const Inside kInside[] = {
    [RIFFLE_INT8] = inside_int8,       [RIFFLE_UINT8] = inside_uint8,
    [RIFFLE_INT16] = inside_int16,     [RIFFLE_UINT16] = inside_uint16,
    [RIFFLE_INT32] = inside_int32,     [RIFFLE_UINT32] = inside_uint32,
    [RIFFLE_INT64] = inside_int64,     [RIFFLE_UINT64] = inside_uint64,
    [RIFFLE_FLOAT32] = inside_float32, [RIFFLE_FLOAT64] = inside_float64};

// ---- Plans ----

// The signature is only borrowed, so the plan copies what it needs.
struct riffle_plan {
  bool partitions;
  Inside inside;
  bool negated;
  uint32_t column_count;
  size_t item_bytes[];
};

static riffle_status plan_create(riffle_device* device, const riffle_signature* signature,
                                 const int64_t* policy, const riffle_cache* cache,
                                 riffle_plan** made) {
  (void)device, (void)policy, (void)cache;
  const bool partitions =
      signature->primitive == RIFFLE_PARTITION && signature->order == RIFFLE_STABLE;
  if (!partitions && signature->primitive != RIFFLE_SELECT &&
      signature->primitive != RIFFLE_COUNT) {
    return fail(RIFFLE_UNSUPPORTED, "it has only count, select and the stable partition");
  }
  const uint32_t kind = signature->op->kind;
  if (kind != RIFFLE_OPERATOR_INSIDE && kind != RIFFLE_OPERATOR_OUTSIDE) {
    return fail(RIFFLE_UNSUPPORTED, "it has only the built-in comparisons");
  }
  const uint32_t key = signature->key_types[0].scalar;
  if (key >= sizeof kInside / sizeof *kInside || !kInside[key]) {
    return fail(RIFFLE_UNSUPPORTED, "its keys are integers, float32 or float64");
  }

  riffle_plan* plan = malloc(sizeof *plan + signature->column_count * sizeof(size_t));
  if (!plan) return fail(RIFFLE_OUT_OF_MEMORY, "the host has no memory for a plan");
  plan->partitions = partitions;
  plan->inside = kInside[key];
  plan->negated = kind == RIFFLE_OPERATOR_OUTSIDE;
  plan->column_count = signature->column_count;
  for (uint32_t column = 0; column < plan->column_count; ++column) {
    plan->item_bytes[column] = riffle_type_bytes(signature->column_types[column]);
  }
  *made = plan;
  return RIFFLE_OK;
}

static void plan_destroy(riffle_plan* plan) { free(plan); }

// Writes the rows with this verdict from `place` on, as far as there is room. Returns their end.
static int64_t move_rows(const riffle_plan* plan, const riffle_call* call, bool verdict,
                         int64_t place) {
  for (int64_t row = 0; row < call->rows; ++row) {
    if ((plan->inside(call->keys[0], row, call->parameters) != plan->negated) != verdict) continue;
    for (uint32_t column = 0; column < plan->column_count && place < call->output_capacity;
         ++column) {
      const size_t bytes = plan->item_bytes[column];
      memcpy((char*)call->outputs[column] + place * bytes,
             (const char*)call->inputs[column] + row * bytes, bytes);
    }
    ++place;
  }
  return place;
}

static riffle_status plan_run(riffle_plan* plan, riffle_stream stream, const riffle_call* call) {
  (void)stream;
  const int64_t selected = move_rows(plan, call, true, 0);
  if (plan->partitions) {
    call->sizes[0] = 0;
    call->sizes[1] = selected;
    call->sizes[2] = move_rows(plan, call, false, selected);
    return RIFFLE_OK;
  }
  call->sizes[0] = selected;
  if (call->fault && call->fault->kind == RIFFLE_FAULT_NONE && selected > call->output_capacity) {
    call->fault->kind = RIFFLE_FAULT_SELECTED_OVERFLOW;
    call->fault->values[0] = selected;
    call->fault->values[1] = call->output_capacity;
  }
  return RIFFLE_OK;
}

const riffle_plugin* riffle_plugin_entry(void) {
  static const riffle_plugin table = {.size = sizeof table,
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
  return &table;
}
