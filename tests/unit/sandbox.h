// What the unit tests share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "riffle/error.h"

namespace riffle::detail {

// Gives a test a folder of its own, which is also its home, and an environment free of Riffle's
// variables.
class Sandbox : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "riffle-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root_ = pattern;
    set("HOME", root_.c_str());
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "RIFFLE_CACHE_DIR",
                             "RIFFLE_CONFIG", "RIFFLE_DEVICE", "RIFFLE_DEBUG"}) {
      set(name, nullptr);
    }
  }

  void TearDown() override {
    for (const auto& [name, value] : saved_) assign(name.c_str(), value ? value->c_str() : nullptr);
    std::filesystem::current_path(working_folder_);
    std::filesystem::remove_all(root_);
  }

  // A null `value` unsets the variable.
  void set(const char* name, const char* value) {
    const char* old = std::getenv(name);
    saved_.emplace(name, old ? std::optional<std::string>(old) : std::nullopt);
    assign(name, value);
  }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const {
    std::filesystem::path file = root_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
  }

  std::filesystem::path root_;

 private:
  static void assign(const char* name, const char* value) {
    ASSERT_EQ(value ? setenv(name, value, 1) : unsetenv(name), 0);
  }

  std::filesystem::path working_folder_ = std::filesystem::current_path();
  std::map<std::string, std::optional<std::string>> saved_;
};

// The message of the Error that `action` must throw, with `code`.
template <class Action>
std::string message_of(ErrorCode code, Action action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code);
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

}  // namespace riffle::detail
