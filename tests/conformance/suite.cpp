#include "tests/conformance/suite.h"

#include <algorithm>
#include <utility>

namespace riffle::test {
namespace {

struct Entry {
  Scale least;
  std::string suite;
  std::string name;
  Body body;
};

std::vector<Entry>& entries() {
  static std::vector<Entry> all;
  return all;
}

class DeviceTest : public testing::Test {
 public:
  DeviceTest(const Entry& entry, Device device) : entry_(entry), device_(std::move(device)) {}

  void TestBody() override {
    const std::uint64_t seed = std::hash<std::string>{}(entry_.suite + entry_.name);
    Context context{device_, device_.stream(), Random(seed + settings().seed)};
    if_supported([&] { entry_.body(context); });
    context.stream.synchronize();
  }

 private:
  const Entry& entry_;
  Device device_;
};

}  // namespace

Settings& settings() {
  static Settings chosen;
  return chosen;
}

bool add_test(Scale least, const std::string& suite, const std::string& name, Body body) {
  entries().push_back({least, suite, name, std::move(body)});
  return true;
}

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): GoogleTest owns the factories.
void register_tests() {
  for (const Device& device : settings().devices) {
    // A colon would split a --gtest_filter.
    std::string prefix = device.info().id + "/";
    std::replace(prefix.begin(), prefix.end(), ':', '_');
    for (const Entry& entry : entries()) {
      if (entry.least > settings().scale) continue;
      testing::RegisterTest((prefix + entry.suite).c_str(), entry.name.c_str(), nullptr, nullptr,
                            __FILE__, __LINE__,
                            [&entry, device] { return new DeviceTest(entry, device); });
    }
  }
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

void if_supported(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    if (settings().complete) FAIL() << "unsupported: " << error.what();
    if (!testing::Test::IsSkipped()) GTEST_SKIP() << "unsupported: " << error.what();
  }
}

}  // namespace riffle::test
