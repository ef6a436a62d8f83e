#include "tests/runtime/sandbox.h"

namespace riffle::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
  set("XDG_CONFIG_HOME", (root / "config").c_str());
  set("RIFFLE_CACHE_DIR", (root / "cache").c_str());
  fs::create_directory(root / "work");
  fs::current_path(root / "work");
}

fs::path Sandbox::install(const std::string& fixture, const std::string& backend,
                          const std::string& folder) const {
  fs::path file = root / folder / ("riffle-" + backend + ".so");
  fs::create_directories(file.parent_path());
  fs::copy_file(fs::path(RIFFLE_FIXTURES) / (fixture + ".so"), file);
  return file;
}

Runtime Sandbox::runtime(const std::string& yaml) {
  return Runtime({.config_file = write("riffle.yaml", "version: 1\n" + yaml),
                  .log = [this](std::string_view line) { log.emplace_back(line); }});
}

Runtime Sandbox::runtime_for(const std::string& backends, const std::string& yaml) {
  fs::create_directories(root / "plugins");
  return runtime("plugin_paths: [plugins]\nbackends: [" + backends + "]\n" + yaml);
}

void expect_counts(const Device& device) {
  const Stream stream = device.stream();
  const Buffer items = stream.upload(std::vector{5, -2, 7, 0, -9});
  EXPECT_EQ(stream.read(count(stream, items, Op::less(0))), 2);
}

}  // namespace riffle::test
