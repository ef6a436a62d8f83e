# The build copies this file beside riffle-fiber.so. Tiles are small, so 20,000 rows span many.
version: 1
backends: [fiber]
plugin_paths: [.]
tuning:
  - match: {backend: fiber}
    use: {kernel: one_pass, block_threads: 128, items_per_thread: 8}
  - match: {backend: fiber, item_bytes: [1, 2]}
    use: {items_per_thread: 16}
  - match: {backend: fiber, max_items: 4097}
    use: {kernel: resident}
  - match: {backend: fiber, primitive: [select, partition_copy]}
    use: {block_scan: ballot, load_path: streaming}
  - match: {backend: fiber, arch: wave32}
    use: {block_threads: 96}
  - match: {backend: fiber, min_buckets: 1, min_items: 1000000}
    use: {block_threads: 256, items_per_thread: 32}
  - match: {backend: fiber, arch: wave32, primitive: masked_product}
    use: {kernel: two_pass, window_bits: 512, hold_lanes: 4, team_lanes: 4}
