// What the kernel cache keeps, and what it keeps it under.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace riffle::detail {

struct Artifacts {
  std::string code;
  std::string log;
  std::string assembly;
  std::string source = {};  // Kept in memory alone, where plans share it.

  std::size_t bytes() const { return code.size() + log.size() + assembly.size(); }
};

using Digest = std::array<std::uint64_t, 2>;

// XXH3-128 of the parts, and of where each one ends.
Digest digest_of(std::initializer_list<std::string_view> parts);

}  // namespace riffle::detail
