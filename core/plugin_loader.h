// Finding and loading plugin libraries.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "riffle/plugin.h"

namespace riffle::detail {

// The first riffle-BACKEND.so in the config's folders, then RIFFLE_PLUGIN_PATH's, then the one
// beside libriffle. Throws, listing the folders, if there is none.
std::filesystem::path find_plugin(const std::string& backend,
                                  const std::vector<std::filesystem::path>& config_folders);

// Loads the library for the rest of the process's life, since its threads, and handles in static
// objects, may outlive any owner. Fields that an older plugin lacks are null in the result.
riffle_plugin load_plugin(const std::filesystem::path& file);

}  // namespace riffle::detail
