# The cpu plugin's tuning. docs/cpu.md describes the knobs.
version: 1
tuning:
  # Only a stable partition needs the total before it writes. The others read their input once.
  - match: {backend: cpu}
    use: {kernel: look_back}
  - match: {backend: cpu, primitive: partition, order: stable}
    use: {kernel: two_pass}

  # An input that gives each thread only a few blocks is shared more evenly in small ones.
  - match: {backend: cpu, max_item_bytes: 2, min_items: 524288, max_items: 8388608}
    use: {block_bytes: 65536}
  - match:
      {backend: cpu, min_item_bytes: 3, max_item_bytes: 16, min_items: 131072, max_items: 2097152}
    use: {block_bytes: 65536}

  # From 1 MiB, where a team is woken anyway, more threads cost little and share the work further.
  - match: {backend: cpu, min_row_bytes: 4, min_items: 262144}
    use: {thread_bytes: 131072}

  # Records move an item at a time, so they are worth a team sooner.
  - match: {backend: cpu, min_item_bytes: 9, min_items: 32768, max_items: 262143}
    use: {thread_bytes: 131072, block_bytes: 65536}

  # From main memory, short tiles mix the reads with the streamed writes.
  - match: {backend: cpu, min_items: 8388609}
    use: {tile_bytes: 2048, prefetch_bytes: 8192}

  # An input that fits the second-level cache is likely to be there already.
  - match: {backend: cpu, max_row_bytes: 8, max_items: 131071}
    use: {prefetch_bytes: 0}

  # Buckets. A tile is worth sorting in vector registers while its ids have few bits.
  - match: {backend: cpu, min_buckets: 1}
    use: {tile_bytes: 8192, prefetch_bytes: 8192, thread_bytes: 262144}
  - match: {backend: cpu, min_buckets: 1, max_row_bytes: 8, max_items: 131071}
    use: {prefetch_bytes: 0}
  - match: {backend: cpu, min_buckets: 1, max_buckets: 16}
    use: {method: split}
  # The slots of all the buckets should fit the second-level cache. Beyond that, sort in two levels.
  - match: {backend: cpu, min_buckets: 1025}
    use: {slot_bytes: 256}
  - match: {backend: cpu, min_buckets: 4097, min_items: 2097152, max_item_bytes: 63}
    use: {method: two_level}
  # More groups keep each one, and its buckets' open lines, nearer the core.
  - match: {backend: cpu, min_buckets: 65536, min_items: 33554432, max_row_bytes: 8}
    use: {groups: 1024}

  # Sparse products. A held row costs one load for each index of the other, so hold any that is used
  # twice. Comparing blocks beats the merge path at every length.
  - match: {backend: cpu, primitive: [masked_product, sparse_dot]}
    use:
      merge_items: 6
      search_ratio: 64
      path_items: 1073741824
      hold_entries: 2
      hold_items: 1073741824

  # Reductions and scans. Two passes leave each thread the blocks that are in its own cache; from
  # main memory, one pass in large blocks reads the input once and seldom waits.
  - match: &folds {backend: cpu, primitive: [reduce, inclusive_scan, exclusive_scan, dot]}
    use: {kernel: two_pass, tile_bytes: 4096}
  - match: {<<: *folds, min_items: 8388609}
    use: {kernel: look_back, block_bytes: 524288}
  - match: {<<: *folds, min_items: 131072, max_items: 2097152}
    use: {block_bytes: 65536, thread_bytes: 131072}
  - match: {<<: *folds, min_row_bytes: 9, min_items: 65536, max_items: 131071}
    use: {block_bytes: 65536, thread_bytes: 65536, prefetch_bytes: 0}
