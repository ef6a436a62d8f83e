# The build copies this file beside riffle-sample.so.
version: 1
backends: [sample, cpu]
plugin_paths: [.]
