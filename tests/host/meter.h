// Watches what the core asks of a device's plugin.
#pragma once

#include <cstdint>

#include "riffle/device.h"

namespace riffle::test {

// While one lives, the device's memory counts as separate from the host's, so the CPU stands in for
// a GPU. Only one may live at a time.
class Meter {
 public:
  // Allocations fail past `free_bytes`, as if other programs held the rest.
  explicit Meter(Device device, std::int64_t free_bytes = INT64_MAX);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  // The most device memory held at once, of that allocated since the meter began.
  std::int64_t peak_bytes() const;
  std::int64_t uploaded_bytes() const;
  std::int64_t downloaded_bytes() const;

 private:
  Device device_;
  bool host_memory_;
};

}  // namespace riffle::test
