#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "tests/conformance/suite.h"

namespace riffle::test {
namespace {

namespace fs = std::filesystem;

// Keeps the run away from the user's own config and cache, unless RIFFLE_CACHE_DIR names one. A
// build folder keeps its cache between runs. An installed suite leaves nothing behind.
class Home {
 public:
  Home() {
    fs::path home = fs::canonical("/proc/self/exe").parent_path().parent_path();
    if (!fs::exists(home / "cmake_install.cmake")) {
      std::string name = fs::temp_directory_path() / "riffle-XXXXXX";
      if (mkdtemp(name.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), name);
      home = temporary_ = name;
    }
    setenv("XDG_CONFIG_HOME", (home / "test-config").c_str(), 1);
    setenv("RIFFLE_CACHE_DIR", (home / "test-cache").c_str(), 0);
  }
  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;
  ~Home() {
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove_all(temporary_, ignored);
  }

 private:
  fs::path temporary_;
};

std::vector<Device> find_devices(const std::vector<std::string>& names) {
  const Runtime runtime({.config_file = settings().config_file});
  std::vector<Device> devices;
  devices.reserve(names.size());
  for (const std::string& name : names) devices.push_back(runtime.device(name));
  if (!names.empty()) return devices;

  for (const BackendStatus& backend : runtime.backends()) {
    if (backend.devices.empty()) {
      std::cerr << backend.name << " is not tested: " << backend.problem << '\n';
    }
    devices.insert(devices.end(), backend.devices.begin(), backend.devices.end());
  }
  if (devices.empty()) throw Error(ErrorCode::no_device, "no backend has a device");
  return devices;
}

int run(int argc, char** argv) {
  const std::map<std::string, Scale> scales{
      {"small", Scale::small}, {"normal", Scale::normal}, {"huge", Scale::huge}};
  std::vector<std::string> names;
  std::string scale = "normal";

  testing::InitGoogleTest(&argc, argv);
  CLI::App app("Checks Riffle's primitives against a reference. GoogleTest's flags work too.");
  app.add_option("--device", names, "A device that must be there (default: every device found)");
  app.add_option("--config", settings().config_file, "A config file");
  app.add_option("--scale", scale, "Up to 20,000 rows, a few million (the default), or 2^32 + 1")
      ->check(CLI::IsMember(scales));
  app.add_option("--seed", settings().seed, "Varies the random data and policies");
  app.add_flag("--complete", settings().complete, "Fail, not skip, what a plugin leaves out");
  CLI11_PARSE(app, argc, argv);

  const Home home;
  settings().scale = scales.at(scale);
  settings().devices = find_devices(names);
  register_tests();
  return RUN_ALL_TESTS();
}

}  // namespace
}  // namespace riffle::test

int main(int argc, char** argv) try {
  return riffle::test::run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "riffle_conformance: " << error.what() << '\n';
  return 1;
}
