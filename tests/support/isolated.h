// A test that cannot see the user's files or settings.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "tests/support/environment.h"

namespace riffle::test {

// Gives a test a folder of its own, which is also its home, and an environment free of Riffle's
// variables. The environment and the working folder are put back afterwards.
class Isolated : public testing::Test {
 protected:
  Isolated();
  ~Isolated() override;

  // A null `value` unsets the variable.
  void set(const char* name, const char* value);
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

  const std::filesystem::path root;

 private:
  const std::filesystem::path working_folder_ = std::filesystem::current_path();
  std::map<std::string, ScopedVariable> variables_;
};

}  // namespace riffle::test
