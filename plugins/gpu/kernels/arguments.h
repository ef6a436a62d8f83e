// What the host passes to the kernels. Both sides compile this file.
#pragma once

namespace riffle_gpu {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

// Where a primitive puts the rows that are not selected.
enum class Rest {
  dropped,
  apart,     // In an output of their own.
  after,     // After the selected rows, so the total must be known before any is stored.
  reversed,  // Backwards from the end of the output.
};

// The head of a stream's state. A word for each tile follows it; see tile_states.h.
struct alignas(128) Control {
  u64 tickets;  // The generation in the high half, and the tickets drawn in it in the low.
  u64 tally;    // The count kernel's finished blocks and their sum.
  u64 exits;
};

struct Column {
  const char* input;
  char* selected;
  char* rejected;
  u32 word_bytes;  // The widest access that suits the item size and all three addresses,
  u32 words;       // and how many make an item.
};

// The tail of riffle_fault.
struct Fault {
  i64 kind;
  i64 values[4];
};

// At most this many keys are loaded as vectors, besides the lead column.
constexpr int kMostHeldKeys = 8;

struct Job {
  i64 rows;
  i64 selected_capacity;
  i64 rejected_capacity;
  i64* sizes;
  Fault* fault;
  Control* control;
  Column lead;  // The column that is compacted in shared memory. The others are payload.
  u32 state_words;
  u32 tiles;
  u32 skew;     // Tile 0 starts this many rows before the data, so that tiles are aligned.
  u32 aligned;  // Bit k: key k may be loaded as vectors. Bit kMostHeldKeys: the lead may.
  u32 payload_count;
};

}  // namespace riffle_gpu
