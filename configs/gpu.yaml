# GPUs with no table of their own. These rules follow from common hardware limits; none is measured.
version: 1
tuning:
  - match: {backend: [cuda, rocm]}
    use: {kernel: one_pass, block_threads: 256, items_per_thread: 32, min_blocks: 2}
  - match: {backend: [cuda, rocm], max_items: 131072}
    use: {kernel: resident, items_per_thread: 8}
