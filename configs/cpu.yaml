# The cpu plugin's tuning. docs/cpu.md describes the knobs.
version: 1
tuning:
  # These need no total before they write, so one read of the input is enough.
  - match: {backend: cpu, primitive: [partition, partition_copy, select, select_indices]}
    use: {kernel: look_back}
  - match: {backend: cpu, primitive: partition, order: stable}
    use: {kernel: two_pass}
