/* The part of the plugin ABI for RIFFLE_PARALLEL_FOR.
 *
 * The signature has no keys and no columns, and the call no inputs, outputs or sizes. `rows` is the
 * number of times that bodies run, or INT64_MAX. `parameters` holds numbers and buffers' addresses.
 * The core has checked the nest's structure; the plugin checks it against the device's limits.
 *
 * riffle_operator.kind is TEXT. In riffle_op its source defines `Parameters`, of parameter_count
 * slots, and no `evaluate`, but for each node N that is a body:
 *   void bodyN(const Parameters&, ...);
 * The further arguments are, for each enclosing loop from the outermost: its index, an int64_t, and
 * if it has shared_bytes, a void* to as many bytes that are aligned to 16.
 *
 * A loop N with RIFFLE_NODE_RAGGED has a constant extent, but the bodies do nothing from the index
 *   int64_t extentN(const Parameters&, int64_t index_of_tile_loop);
 * on. A plugin may end the loop there. */
#ifndef RIFFLE_PLUGIN_LOOPS_H
#define RIFFLE_PLUGIN_LOOPS_H

#include "riffle/plugin.h"

#define RIFFLE_MAX_NODES 64

enum {
  RIFFLE_NODE_BODY = 0,
  /* These two enclose kernels. No other kind encloses them, and they have no shared_bytes. */
  RIFFLE_NODE_LAUNCHES = 1, /* in order, and each of its children ends before the next starts */
  RIFFLE_NODE_STREAMS = 2,  /* the same within an iteration, but the iterations are concurrent */
  /* These three start a kernel, or are the only child of one of them that has no shared_bytes. */
  RIFFLE_NODE_OPENMP = 3,
  RIFFLE_NODE_BLOCKS = 4, /* a block for each iteration, within the grid's limit */
  RIFFLE_NODE_SPLIT = 5,  /* blocks of `threads`, at any extent */
  /* The rest are the work of one block. */
  RIFFLE_NODE_THREADS = 6, /* a thread for each iteration, within the block's limit */
  RIFFLE_NODE_STRIDED = 7, /* `threads` take the iterations in turn */
  RIFFLE_NODE_SERIAL = 8
};

enum {
  RIFFLE_NODE_BARRIER_FOLLOWS = 1,
  RIFFLE_NODE_THREADS_MAY_SHRINK = 2, /* `threads` is a default, not the user's choice */
  RIFFLE_NODE_RAGGED = 4
};

/* A loop or a body. Held in an array, so it never grows. */
typedef struct riffle_node {
  const char* name;  /* the index, as in "i" */
  const char* label; /* how an error names the loop */
  uint32_t kind;
  uint32_t flags;
  uint32_t axis;  /* 0 to 2, for BLOCKS, SPLIT, THREADS and STRIDED */
  uint32_t end;   /* the nodes after this one, up to but without `end`, are inside it */
  int64_t extent; /* negative if each call gives it */
  int64_t threads;
  int64_t shared_bytes; /* for each iteration that is under way; a multiple of 16 */
  int64_t tile_loop;    /* for RIFFLE_NODE_RAGGED: an enclosing loop */
} riffle_node;

typedef struct riffle_nest {
  size_t size;
  const char* name; /* a C identifier */
  const riffle_node* nodes;
  uint32_t node_count;
} riffle_nest;

typedef struct riffle_nest_call {
  size_t size;
  const int64_t* extents; /* one for each node: 0 or more, and 1 for a body */
  /* If nonzero, check the extents and tell the observer of each kernel, but run nothing. */
  int64_t describe_only;
} riffle_nest_call;

#endif /* RIFFLE_PLUGIN_LOOPS_H */
