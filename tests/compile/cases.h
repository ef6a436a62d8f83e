// The calls that are compiled for every architecture.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "riffle/explain.h"

namespace riffle::test {

struct Case {
  std::string name;
  Primitive primitive;
  Shape input;
  Routing routing;
  Options options = {};     // A knob that is not set here is the shipped tables'.
  std::string kernel = {};  // One that the call must launch, if the case exists to cover it.
};

inline void PrintTo(const Case& call, std::ostream* out) { *out << call.name; }

std::vector<Case> cases();

}  // namespace riffle::test
