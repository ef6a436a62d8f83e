/* Compiles plugin.h as strict C, and pins ABI major 1 as it lies on 64-bit targets. A change that
 * fails here breaks plugins that are already built: add at the end of the struct instead. */
#include "riffle/plugin.h"

#include "tests/runtime/abi.h"

VALUE(RIFFLE_ABI_MAJOR, 1);
VALUE(RIFFLE_MAX_PARAMETERS, 32);

FIELD(riffle_device_info, size, 0);
FIELD(riffle_device_info, name, 8);
FIELD(riffle_device_info, arch, 264);
FIELD(riffle_device_info, memory_bytes, 328);
FIELD(riffle_device_info, max_grid, 336);
FIELD(riffle_device_info, max_block, 360);
FIELD(riffle_device_info, default_block, 384);
FIELD(riffle_device_info, multiprocessors, 408);
FIELD(riffle_device_info, threads_per_multiprocessor, 416);
FIELD(riffle_device_info, threads_per_block, 424);
FIELD(riffle_device_info, wave_width, 432);
FIELD(riffle_device_info, shared_bytes_per_block, 440);
FIELD(riffle_device_info, shared_bytes_per_multiprocessor, 448);
FIELD(riffle_device_info, l2_bytes, 456);
FIELD(riffle_device_info, host_memory, 464);
ENDS(riffle_device_info, 472);

FIELD(riffle_type, scalar, 0);
FIELD(riffle_type, length, 4);
VALUE(sizeof(riffle_type), 8);

FIELD(riffle_operator, size, 0);
FIELD(riffle_operator, kind, 8);
FIELD(riffle_operator, parameter_count, 12);
FIELD(riffle_operator, source, 16);
ENDS(riffle_operator, 24);

FIELD(riffle_signature, size, 0);
FIELD(riffle_signature, primitive, 8);
FIELD(riffle_signature, order, 12);
FIELD(riffle_signature, op, 16);
FIELD(riffle_signature, key_count, 24);
FIELD(riffle_signature, column_count, 28);
FIELD(riffle_signature, key_types, 32);
FIELD(riffle_signature, key_columns, 40);
FIELD(riffle_signature, column_types, 48);
FIELD(riffle_signature, buckets, 56);
FIELD(riffle_signature, nest, 64);
FIELD(riffle_signature, algebra, 72);
FIELD(riffle_signature, product, 80);
ENDS(riffle_signature, 88);

FIELD(riffle_knob, size, 0);
FIELD(riffle_knob, name, 8);
FIELD(riffle_knob, choices, 16);
FIELD(riffle_knob, min, 24);
FIELD(riffle_knob, max, 32);
FIELD(riffle_knob, preset, 40);
FIELD(riffle_knob, flags, 48);
ENDS(riffle_knob, 56);

FIELD(riffle_compilation, size, 0);
FIELD(riffle_compilation, name, 8);
FIELD(riffle_compilation, source, 16);
FIELD(riffle_compilation, toolchain, 24);
FIELD(riffle_compilation, compile, 32);
FIELD(riffle_compilation, context, 40);
ENDS(riffle_compilation, 48);

FIELD(riffle_cache, size, 0);
FIELD(riffle_cache, get, 8);
ENDS(riffle_cache, 16);

FIELD(riffle_workspace, size, 0);
FIELD(riffle_workspace, scratch_bytes, 8);
FIELD(riffle_workspace, state_bytes, 16);
ENDS(riffle_workspace, 24);

FIELD(riffle_launch, size, 0);
FIELD(riffle_launch, kernel, 8);
FIELD(riffle_launch, detail, 16);
FIELD(riffle_launch, grid, 24);
FIELD(riffle_launch, block, 32);
FIELD(riffle_launch, shared_bytes, 40);
FIELD(riffle_launch, blocks_per_multiprocessor, 48);
ENDS(riffle_launch, 56);

FIELD(riffle_observer, size, 0);
FIELD(riffle_observer, on_launch, 8);
ENDS(riffle_observer, 16);

FIELD(riffle_fault, size, 0);
FIELD(riffle_fault, kind, 8);
FIELD(riffle_fault, values, 16);
ENDS(riffle_fault, 48);

FIELD(riffle_call, size, 0);
FIELD(riffle_call, rows, 8);
FIELD(riffle_call, parameters, 16);
FIELD(riffle_call, keys, 24);
FIELD(riffle_call, inputs, 32);
FIELD(riffle_call, outputs, 40);
FIELD(riffle_call, rejected, 48);
FIELD(riffle_call, output_capacity, 56);
FIELD(riffle_call, rejected_capacity, 64);
FIELD(riffle_call, sizes, 72);
FIELD(riffle_call, scratch, 80);
FIELD(riffle_call, state, 88);
FIELD(riffle_call, state_bytes, 96);
FIELD(riffle_call, fault, 104);
FIELD(riffle_call, observer, 112);
FIELD(riffle_call, table_rows, 120);
FIELD(riffle_call, nest, 128);
FIELD(riffle_call, product, 136);
ENDS(riffle_call, 144);

FIELD(riffle_plugin, size, 0);
FIELD(riffle_plugin, abi_major, 8);
FIELD(riffle_plugin, abi_minor, 12);
FIELD(riffle_plugin, knobs, 16);
FIELD(riffle_plugin, last_error, 24);
FIELD(riffle_plugin, device_count, 32);
FIELD(riffle_plugin, device_open, 40);
FIELD(riffle_plugin, target_open, 48);
FIELD(riffle_plugin, device_close, 56);
FIELD(riffle_plugin, device_synchronize, 64);
FIELD(riffle_plugin, arch_distance, 72);
FIELD(riffle_plugin, allocate, 80);
FIELD(riffle_plugin, deallocate, 88);
FIELD(riffle_plugin, check_memory, 96);
FIELD(riffle_plugin, copy, 104);
FIELD(riffle_plugin, fill, 112);
FIELD(riffle_plugin, stream_create, 120);
FIELD(riffle_plugin, stream_destroy, 128);
FIELD(riffle_plugin, stream_synchronize, 136);
FIELD(riffle_plugin, stream_wait, 144);
FIELD(riffle_plugin, event_record, 152);
FIELD(riffle_plugin, event_destroy, 160);
FIELD(riffle_plugin, event_synchronize, 168);
FIELD(riffle_plugin, event_seconds, 176);
FIELD(riffle_plugin, plan_create, 184);
FIELD(riffle_plugin, plan_destroy, 192);
FIELD(riffle_plugin, plan_workspace, 200);
FIELD(riffle_plugin, plan_describe, 208);
FIELD(riffle_plugin, plan_run, 216);
FIELD(riffle_plugin, stream_capturing, 224);
ENDS(riffle_plugin, 232);

VALUE(RIFFLE_OK, 0);
VALUE(RIFFLE_INVALID_ARGUMENT, 1);
VALUE(RIFFLE_UNSUPPORTED, 2);
VALUE(RIFFLE_OUT_OF_MEMORY, 3);
VALUE(RIFFLE_COMPILE_FAILED, 4);
VALUE(RIFFLE_NO_DEVICE, 5);
VALUE(RIFFLE_DEVICE_FAILED, 6);
VALUE(RIFFLE_MEMORY_DEVICE, 0);
VALUE(RIFFLE_MEMORY_PINNED, 1);
VALUE(RIFFLE_BOOL, 0);
VALUE(RIFFLE_INT8, 1);
VALUE(RIFFLE_UINT8, 2);
VALUE(RIFFLE_INT16, 3);
VALUE(RIFFLE_UINT16, 4);
VALUE(RIFFLE_INT32, 5);
VALUE(RIFFLE_UINT32, 6);
VALUE(RIFFLE_INT64, 7);
VALUE(RIFFLE_UINT64, 8);
VALUE(RIFFLE_FLOAT16, 9);
VALUE(RIFFLE_BFLOAT16, 10);
VALUE(RIFFLE_FLOAT32, 11);
VALUE(RIFFLE_FLOAT64, 12);
VALUE(RIFFLE_OPERATOR_TEXT, 0);
VALUE(RIFFLE_OPERATOR_INSIDE, 1);
VALUE(RIFFLE_OPERATOR_OUTSIDE, 2);
VALUE(RIFFLE_OPERATOR_IDS, 3);
VALUE(RIFFLE_OPERATOR_BITS, 4);
VALUE(RIFFLE_OPERATOR_HASH, 5);
VALUE(RIFFLE_OPERATOR_SPLITTERS, 6);
VALUE(RIFFLE_PARTITION, 0);
VALUE(RIFFLE_PARTITION_COPY, 1);
VALUE(RIFFLE_SELECT, 2);
VALUE(RIFFLE_SELECT_INDICES, 3);
VALUE(RIFFLE_COUNT, 4);
VALUE(RIFFLE_BUCKET_PARTITION, 5);
VALUE(RIFFLE_PERMUTATION, 6);
VALUE(RIFFLE_HISTOGRAM, 7);
VALUE(RIFFLE_GATHER, 8);
VALUE(RIFFLE_SCATTER, 9);
VALUE(RIFFLE_PARALLEL_FOR, 10);
VALUE(RIFFLE_REDUCE, 11);
VALUE(RIFFLE_INCLUSIVE_SCAN, 12);
VALUE(RIFFLE_EXCLUSIVE_SCAN, 13);
VALUE(RIFFLE_DOT, 14);
VALUE(RIFFLE_SPARSE_DOT, 15);
VALUE(RIFFLE_MASKED_PRODUCT, 16);
VALUE(RIFFLE_STABLE, 0);
VALUE(RIFFLE_UNORDERED, 1);
VALUE(RIFFLE_REVERSED, 2);
VALUE(RIFFLE_KNOB_POWER_OF_TWO, 1);
VALUE(RIFFLE_KNOB_SCALES_WITH_ITEM, 2);
VALUE(RIFFLE_ARTIFACT_CODE, 0);
VALUE(RIFFLE_ARTIFACT_LOG, 1);
VALUE(RIFFLE_ARTIFACT_ASSEMBLY, 2);
VALUE(RIFFLE_FAULT_NONE, 0);
VALUE(RIFFLE_FAULT_SELECTED_OVERFLOW, 1);
VALUE(RIFFLE_FAULT_REJECTED_OVERFLOW, 2);
VALUE(RIFFLE_FAULT_BAD_BUCKET, 3);
VALUE(RIFFLE_FAULT_BAD_ROW, 4);
