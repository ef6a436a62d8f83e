add_library(riffle_test_support STATIC
  environment.cpp errors.cpp guarded.cpp isolated.cpp policies.cpp sparse.cpp table.cpp)
target_link_libraries(riffle_test_support PUBLIC riffle riffle_internal GTest::gtest fmt::fmt)
