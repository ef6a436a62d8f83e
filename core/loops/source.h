// A nest's bodies as the header-free C++ that plugin_loops.h describes.
#pragma once

#include <span>
#include <string>

#include "core/loops/nest.h"

namespace riffle::detail {

// All that the source depends on in an argument.
struct Declaration {
  enum class Kind { number, read_only, writable };

  std::string_view name;
  Kind kind;
  Type type;
};

std::string nest_source(const NestShape& nest, std::span<const Declaration> arguments);

// An empty struct would have no slot's size, so there is always one.
inline std::size_t slot_count(std::size_t arguments) { return std::max<std::size_t>(arguments, 1); }

}  // namespace riffle::detail
