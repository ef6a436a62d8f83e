#include "tests/support/environment.h"

#include <cstdlib>
#include <utility>

namespace riffle::test {

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* before = std::getenv(name_.c_str())) before_ = before;
  set(value);
}

ScopedVariable::~ScopedVariable() { set(before_); }

void ScopedVariable::set(const std::optional<std::string>& value) const {
  if (value) {
    setenv(name_.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name_.c_str());
  }
}

}  // namespace riffle::test
