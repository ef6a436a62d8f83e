// The names of AMD's architectures.
#pragma once

#include <optional>
#include <string_view>

namespace riffle::rocm {

struct Arch {
  // Empty for anything but a name such as "gfx90a" or "gfx1100".
  static std::optional<Arch> parse(std::string_view name);

  // RDNA has waves of 32 lanes. CDNA, and GCN before it, have 64.
  bool rdna() const { return number >= 0x1000; }

  int number = 0;  // The name's digits as hexadecimal, which puts a family in order of age.
};

}  // namespace riffle::rocm
