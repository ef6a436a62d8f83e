/* Pins plugin_loops.h, as abi.c does plugin.h. */
#include "riffle/plugin_loops.h"
#include "tests/runtime/abi.h"

VALUE(RIFFLE_MAX_NODES, 64);
VALUE(RIFFLE_NODE_BODY, 0);
VALUE(RIFFLE_NODE_LAUNCHES, 1);
VALUE(RIFFLE_NODE_STREAMS, 2);
VALUE(RIFFLE_NODE_OPENMP, 3);
VALUE(RIFFLE_NODE_BLOCKS, 4);
VALUE(RIFFLE_NODE_SPLIT, 5);
VALUE(RIFFLE_NODE_THREADS, 6);
VALUE(RIFFLE_NODE_STRIDED, 7);
VALUE(RIFFLE_NODE_SERIAL, 8);
VALUE(RIFFLE_NODE_BARRIER_FOLLOWS, 1);
VALUE(RIFFLE_NODE_THREADS_MAY_SHRINK, 2);
VALUE(RIFFLE_NODE_RAGGED, 4);

FIELD(riffle_node, name, 0);
FIELD(riffle_node, label, 8);
FIELD(riffle_node, kind, 16);
FIELD(riffle_node, flags, 20);
FIELD(riffle_node, axis, 24);
FIELD(riffle_node, end, 28);
FIELD(riffle_node, extent, 32);
FIELD(riffle_node, threads, 40);
FIELD(riffle_node, shared_bytes, 48);
FIELD(riffle_node, tile_loop, 56);
VALUE(sizeof(riffle_node), 64);

FIELD(riffle_nest, size, 0);
FIELD(riffle_nest, name, 8);
FIELD(riffle_nest, nodes, 16);
FIELD(riffle_nest, node_count, 24);
ENDS(riffle_nest, 32);

FIELD(riffle_nest_call, size, 0);
FIELD(riffle_nest_call, extents, 8);
FIELD(riffle_nest_call, describe_only, 16);
ENDS(riffle_nest_call, 24);
