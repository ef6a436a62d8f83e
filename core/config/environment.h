// Environment variables, and the user's folders that they name.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace riffle::detail {

// Empty if the variable is unset.
inline std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Riffle's folder under the XDG `variable`, else under `in_home`; empty if there is neither. A
// relative path counts as unset, since it would lead into the working directory.
inline std::filesystem::path user_folder(const char* variable, const char* in_home) {
  const std::filesystem::path base = environment(variable);
  if (base.is_absolute()) return base / "riffle";
  const std::filesystem::path home = environment("HOME");
  if (home.is_absolute()) return home / in_home / "riffle";
  return {};
}

}  // namespace riffle::detail
