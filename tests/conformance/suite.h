// The conformance suite's frame: a test is written once, and runs on each device.
//
// Each new combination of operator text, column types, primitive, order and policy compiles a
// kernel, while sizes, offsets and parameter values are free. So tests share the former and vary
// the latter.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "riffle/riffle.h"
#include "tests/support/errors.h"
#include "tests/support/table.h"

namespace riffle::test {

enum class Scale { small, normal, huge };

struct Settings {
  std::vector<Device> devices;
  std::string config_file;
  Scale scale = Scale::normal;
  bool complete = false;  // Whether "unsupported" is a failure.
  std::uint64_t seed = 0;
};

// What the command line asked for.
Settings& settings();

template <class T>
T scaled(const T& small, const T& normal) {
  return settings().scale == Scale::small ? small : normal;
}

// An odd number of rows that spans many tiles.
inline std::int64_t many_rows() { return scaled(20'011, 1'200'007); }

struct Context {
  Device device;
  Stream stream;
  Random random;  // Seeded by the test's name, so that a test run alone sees the same data.
};

using Body = std::function<void(Context&)>;

// Adds a test that runs at the scale `least` and above. Returns a value only so that it can be
// called at namespace scope.
bool add_test(Scale least, const std::string& suite, const std::string& name, Body body);

// Hands GoogleTest each test for each of the settings' devices.
void register_tests();

// Runs `action`. If the plugin leaves out something that it needs, the test counts as skipped (or
// with --complete, as failed) and goes on.
void if_supported(const std::function<void()>& action);

}  // namespace riffle::test

#define CONFORMANCE_TEST_FROM(scale, suite, name)                                            \
  void suite##_##name(Context& context);                                                     \
  const bool suite##_##name##_added = add_test(Scale::scale, #suite, #name, suite##_##name); \
  void suite##_##name([[maybe_unused]] Context& context)

#define CONFORMANCE_TEST(suite, name) CONFORMANCE_TEST_FROM(small, suite, name)
