#include "core/plugin_loader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <cstdlib>
#include <cstring>

#include "core/fail.h"

namespace riffle::detail {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEntry = "riffle_plugin_entry";

// Found as the library loads: the loader may know it by a path relative to that moment's folder.
const fs::path beside_library = fs::absolute(boost::dll::this_line_location()).parent_path();

std::vector<fs::path> search_folders(std::vector<fs::path> folders) {
  if (const char* variable = std::getenv("RIFFLE_PLUGIN_PATH")) {
    std::vector<std::string> entries;
    boost::split(entries, variable, [](char letter) { return letter == ':'; });
    for (const std::string& entry : entries) {
      if (!entry.empty()) folders.push_back(fs::absolute(entry));
    }
  }
  folders.push_back(beside_library / "riffle");
  return folders;
}

boost::dll::shared_library open_library(const fs::path& file) {
  using Mode = boost::dll::load_mode::type;
  try {
    return boost::dll::shared_library(file, Mode::rtld_now | static_cast<Mode>(RTLD_NODELETE));
  } catch (const std::system_error& error) {
    fail(ErrorCode::no_device, "{} did not load: {}", file.string(), error.what());
  }
}

void check_required(const riffle_plugin& plugin, const fs::path& file) {
  const auto require = [&](auto* function, const char* name) {
    if (function == nullptr) {
      fail(ErrorCode::no_device, "{} lacks the function {}", file.string(), name);
    }
  };
#define RIFFLE_REQUIRE(field) require(plugin.field, #field)
  RIFFLE_REQUIRE(last_error);
  RIFFLE_REQUIRE(device_count);
  RIFFLE_REQUIRE(device_open);
  RIFFLE_REQUIRE(device_close);
  RIFFLE_REQUIRE(allocate);
  RIFFLE_REQUIRE(deallocate);
  RIFFLE_REQUIRE(copy);
  RIFFLE_REQUIRE(fill);
  if (plugin.plan_create != nullptr) {
    RIFFLE_REQUIRE(plan_destroy);
    RIFFLE_REQUIRE(plan_run);
  }
  if (plugin.stream_create != nullptr) {
    RIFFLE_REQUIRE(device_synchronize);
    RIFFLE_REQUIRE(stream_destroy);
    RIFFLE_REQUIRE(stream_synchronize);
    RIFFLE_REQUIRE(stream_wait);
    RIFFLE_REQUIRE(event_record);
    RIFFLE_REQUIRE(event_destroy);
    RIFFLE_REQUIRE(event_synchronize);
    RIFFLE_REQUIRE(event_seconds);
  }
#undef RIFFLE_REQUIRE
}

}  // namespace

fs::path find_plugin(const std::string& backend, const std::vector<fs::path>& config_folders) {
  const std::string name = fmt::format("riffle-{}.so", backend);
  std::vector<std::string> tried;
  for (const fs::path& folder : search_folders(config_folders)) {
    std::error_code unreadable;
    if (fs::exists(folder / name, unreadable)) return folder / name;
    tried.push_back(folder.string());
  }
  fail(ErrorCode::no_device, "the plugin is not installed: there is no {} in {}", name,
       fmt::join(tried, ", "));
}

riffle_plugin load_plugin(const fs::path& file) {
  const boost::dll::shared_library library = open_library(file);
  if (!library.has(kEntry)) {
    fail(ErrorCode::no_device, "{} does not export {}", file.string(), kEntry);
  }
  const riffle_plugin* table = library.get<const riffle_plugin*()>(kEntry)();
  if (table == nullptr) fail(ErrorCode::no_device, "{}: {} returned null", file.string(), kEntry);
  if (table->abi_major != RIFFLE_ABI_MAJOR) {
    fail(ErrorCode::no_device, "{} has ABI major {}, and this libriffle needs {}: rebuild it",
         file.string(), table->abi_major, RIFFLE_ABI_MAJOR);
  }
  riffle_plugin plugin{};
  std::memcpy(&plugin, table, std::min(table->size, sizeof plugin));
  check_required(plugin, file);
  return plugin;
}

}  // namespace riffle::detail
