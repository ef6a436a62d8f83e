// Host memory as a primitive's arguments: in place where the device can reach it, else copied.
#pragma once

#include "riffle/stream.h"

namespace riffle::cli {

inline Buffer input_from(const Stream& stream, const void* host, Type type, std::int64_t rows) {
  if (stream.device().info().host_memory) return stream.device().view(host, type, rows);
  Buffer buffer = stream.allocate(type, rows);
  stream.upload(host, buffer);
  return buffer;
}

/// A buffer whose items are at `host` once `finish_output` has returned.
inline Buffer output_to(const Stream& stream, void* host, Type type, std::int64_t rows) {
  if (stream.device().info().host_memory) return stream.device().view(host, type, rows);
  return stream.allocate(type, rows);
}

inline void finish_output(const Stream& stream, const Buffer& output, void* host) {
  if (stream.device().info().host_memory) return stream.synchronize();
  stream.download(output, host);
}

}  // namespace riffle::cli
