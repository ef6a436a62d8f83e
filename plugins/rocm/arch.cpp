#include "plugins/rocm/arch.h"

#include <charconv>
#include <cstdint>

namespace riffle::rocm {

std::optional<Arch> Arch::parse(std::string_view name) {
  if (!name.starts_with("gfx")) return std::nullopt;
  std::uint16_t digits = 0;
  const auto [end, error] = std::from_chars(name.begin() + 3, name.end(), digits, 16);
  return error == std::errc{} && end == name.end() ? std::optional(Arch{digits}) : std::nullopt;
}

}  // namespace riffle::rocm
