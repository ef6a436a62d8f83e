// Facts about this machine, read once.
#pragma once

#include <cstddef>
#include <string>

namespace riffle::cpu {

struct Host {
  std::string name;
  std::string arch;          // "x86_64", "aarch64"
  std::string identity;      // All that a compiler's -march=native depends on.
  std::size_t memory_bytes;  // The machine's, or the control group's limit if that is less.
  std::size_t swap_bytes;
  std::size_t l2_bytes;  // Of one core.
};

const Host& host();

// What could be allocated and used right now.
std::size_t available_memory_bytes();

}  // namespace riffle::cpu
