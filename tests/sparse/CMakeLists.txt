find_path(RIFFLE_TEST_GRAPHBLAS_HEADERS GraphBLAS.h PATH_SUFFIXES suitesparse)
find_library(RIFFLE_TEST_GRAPHBLAS graphblas)
if(NOT RIFFLE_TEST_GRAPHBLAS_HEADERS OR NOT RIFFLE_TEST_GRAPHBLAS)
  message(STATUS "No GraphBLAS (libgraphblas-dev): the test against it is left out")
  return()
endif()
find_package(CLI11 REQUIRED)

add_executable(riffle_graphblas_tests graphblas_test.cpp)
target_include_directories(riffle_graphblas_tests SYSTEM PRIVATE ${RIFFLE_TEST_GRAPHBLAS_HEADERS})
target_link_libraries(riffle_graphblas_tests
  PRIVATE riffle_test_support CLI11::CLI11 ${RIFFLE_TEST_GRAPHBLAS})
target_compile_options(riffle_graphblas_tests PRIVATE -O1)
add_dependencies(riffle_graphblas_tests riffle_cpu)

# With no compiler, which built-in semirings must not need.
add_test(NAME graphblas COMMAND riffle_graphblas_tests --device cpu --rounds 60 --gtest_brief=1)
set_property(TEST graphblas PROPERTY ENVIRONMENT RIFFLE_CXX=/nonexistent
  XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/test-config RIFFLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
