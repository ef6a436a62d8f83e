// A test's own folder and environment.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "riffle/riffle.h"
#include "tests/support/environment.h"
#include "tests/support/errors.h"

namespace riffle::test {

// The test runs in a new temporary folder, which also holds its config and cache.
class Sandbox : public testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  // Copies a build of fixture_plugin.c to `folder`, as the plugin of `backend`.
  std::filesystem::path install(const std::string& fixture, const std::string& backend,
                                const std::string& folder = "plugins") const;
  std::filesystem::path write(const std::string& name, const std::string& text) const;
  // A runtime that reads these lines of config, and logs to `log`.
  Runtime runtime(const std::string& yaml = "");
  // The same, with these backends and the plugins that were installed.
  Runtime runtime_for(const std::string& backends, const std::string& yaml = "");

  const std::filesystem::path root;
  std::vector<std::string> log;

 private:
  const std::filesystem::path previous_folder_ = std::filesystem::current_path();
  const ScopedVariable config_home_{"XDG_CONFIG_HOME", (root / "config").string()};
  const ScopedVariable cache_{"RIFFLE_CACHE_DIR", (root / "cache").string()};
  const ScopedVariable plugin_path_{"RIFFLE_PLUGIN_PATH", std::nullopt};
  const ScopedVariable device_{"RIFFLE_DEVICE", std::nullopt};
  const ScopedVariable debug_{"RIFFLE_DEBUG", std::nullopt};
};

// Counts with a built-in operator, as every working plugin here can.
void expect_counts(const Device& device);

}  // namespace riffle::test
