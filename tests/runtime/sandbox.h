// A test's own folder and environment.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "riffle/riffle.h"
#include "tests/support/errors.h"
#include "tests/support/isolated.h"

namespace riffle::test {

// The test runs in a new temporary folder, which also holds its config and cache.
class Sandbox : public Isolated {
 protected:
  Sandbox();

  // Copies a build of fixture_plugin.c to `folder`, as the plugin of `backend`.
  std::filesystem::path install(const std::string& fixture, const std::string& backend,
                                const std::string& folder = "plugins") const;
  // A runtime that reads these lines of config, and logs to `log`.
  Runtime runtime(const std::string& yaml = "");
  // The same, with these backends and the plugins that were installed.
  Runtime runtime_for(const std::string& backends, const std::string& yaml = "");

  std::vector<std::string> log;
};

// Counts with a built-in operator, as every working plugin here can.
void expect_counts(const Device& device);

}  // namespace riffle::test
