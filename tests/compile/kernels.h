// The test that compiles a call's kernels. Each family of primitives instantiates it with its
// cases.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>

#include "riffle/explain.h"

namespace riffle::test {

struct Case {
  std::string name;
  std::function<Explanation(const Device&)> explain;
  std::string kernel = {};  // One that the call must launch, if the case exists to cover it.
};

inline void PrintTo(const Case& call, std::ostream* out) { *out << call.name; }

class Kernels : public testing::TestWithParam<Case> {};

}  // namespace riffle::test
