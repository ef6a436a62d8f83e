// One entry of a tuning table.
#pragma once

#include <string>

namespace riffle::detail {

template <class T>
struct Located {
  T value;
  std::string origin;  // "file:line"
};

struct Rule {};

}  // namespace riffle::detail
