#include "tests/runtime/sandbox.h"

#include <cstdlib>
#include <fstream>
#include <system_error>

namespace riffle::test {
namespace {

namespace fs = std::filesystem;

fs::path make_temporary_folder() {
  std::string name = fs::temp_directory_path() / "riffle-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return fs::canonical(name);
}

}  // namespace

Sandbox::Sandbox() : root(make_temporary_folder()) {
  fs::create_directory(root / "work");
  fs::current_path(root / "work");
}

Sandbox::~Sandbox() {
  fs::current_path(previous_folder_);
  fs::remove_all(root);
}

fs::path Sandbox::install(const std::string& fixture, const std::string& backend,
                          const std::string& folder) const {
  fs::path file = root / folder / ("riffle-" + backend + ".so");
  fs::create_directories(file.parent_path());
  fs::copy_file(fs::path(RIFFLE_FIXTURES) / (fixture + ".so"), file);
  return file;
}

fs::path Sandbox::write(const std::string& name, const std::string& text) const {
  fs::path file = root / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file) << text;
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
