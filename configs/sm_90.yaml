# Hopper. Measured on an H100 80GB HBM3 with random items, half of them selected.
version: 1
tuning:
  - match: {backend: cuda, arch: sm_90}
    use: {launch: early}

  # Streaming: two-way sweeps. Each tile costs a look-back over the resident blocks, so few blocks
  # with large tiles are fastest.
  - match: &sweep
      {backend: cuda, arch: sm_90, primitive: [partition, partition_copy, select, select_indices]}
    use: {kernel: one_pass, block_threads: 256, items_per_thread: 48, min_blocks: 2}
  - match: {<<: *sweep, item_bytes: 1}
    use: {items_per_thread: 128, min_blocks: 3}
  - match: {<<: *sweep, item_bytes: 2, min_items: 33554432}
    use: {block_threads: 1024, items_per_thread: 48, min_blocks: 1}
  - match: {<<: *sweep, item_bytes: 4, min_items: 33554432}
    use: {block_threads: 1024, items_per_thread: 16, min_blocks: 1}
  - match: {<<: *sweep, item_bytes: 8, min_items: 33554432}
    use: {block_threads: 1024, items_per_thread: 12, min_blocks: 1}
  - match: {<<: *sweep, primitive: select, item_bytes: 1}
    use: {block_threads: 512, items_per_thread: 128, min_blocks: 2, load_path: streaming}
  - match: {<<: *sweep, primitive: select, item_bytes: 4, min_items: 33554432}
    use: {items_per_thread: 24}
  - match: {<<: *sweep, primitive: partition, order: stable}
    use: {kernel: two_pass, block_threads: 512, items_per_thread: 16, min_blocks: 2, load_path: streaming}
  - match: {<<: *sweep, primitive: partition, order: stable, item_bytes: 1}
    use: {min_blocks: 3}
  - match: {backend: cuda, arch: sm_90, primitive: count}
    use: {block_threads: 1024, items_per_thread: 16, min_blocks: 2, load_path: streaming}

  # Inputs that the device holds at once.
  - match: {<<: *sweep, max_items: 1048576}
    use: {kernel: resident, block_threads: 512, items_per_thread: 16, min_blocks: 2, load_path: cached}
  - match: {<<: *sweep, item_bytes: 1, max_items: 1048576}
    use: {block_threads: 256, items_per_thread: 32}
  - match: {<<: *sweep, max_items: 131072}
    use: {block_threads: 256, items_per_thread: 8}
  - match: {backend: cuda, arch: sm_90, primitive: count, max_items: 1048576}
    use: {block_threads: 256}

  # Buckets.
  - match: &buckets {backend: cuda, arch: sm_90, primitive: [bucket_partition, permutation]}
    use: {block_threads: 512, items_per_thread: 24, min_blocks: 2}
  - match: {<<: *buckets, max_items: 1048576}
    use: {block_threads: 256, items_per_thread: 8}
  - match: {backend: cuda, arch: sm_90, primitive: histogram}
    use: {block_threads: 1024, items_per_thread: 16, min_blocks: 1}
