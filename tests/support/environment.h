// The process's environment, changed for the length of a scope.
#pragma once

#include <optional>
#include <string>

namespace riffle::test {

// Sets an environment variable, or with no value removes it.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  void set(const std::optional<std::string>& value) const;

  std::string name_;
  std::optional<std::string> before_;
};

}  // namespace riffle::test
