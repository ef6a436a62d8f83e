#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Away from the user's own config, and from their cache unless RIFFLE_CACHE_DIR names one.
  setenv("XDG_CONFIG_HOME", RIFFLE_BUILD_FOLDER "/test-config", 1);
  setenv("RIFFLE_CACHE_DIR", RIFFLE_BUILD_FOLDER "/test-cache", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
