# Riffle's defaults. docs/config.md describes the keys, and the files that win over this one.
version: 1

device: auto
backends: [cuda, rocm, cpu]

# The CPU partitions a table in host memory sooner than a GPU's bus can carry it there and back.
host_backends: [cpu]
memory_budget: 0  # whatever is free

# Where one of these files exists and the plugin fails, `auto` warns before it moves on.
plugins:
  cuda: {device_files: [/dev/nvidiactl]}
  rocm: {device_files: [/dev/kfd]}

debug: false

cache:
  max_bytes: 1073741824  # 1 GiB
