add_executable(riffle_host_tests
  main.cpp config_test.cpp host_table_test.cpp meter.cpp ${PROJECT_SOURCE_DIR}/core/host/placement.cpp)
target_link_libraries(riffle_host_tests PRIVATE riffle_test_support Boost::headers)
target_compile_options(riffle_host_tests PRIVATE -O1)
# Clang warns of what libstdc++ 12's own std::stable_sort calls.
set_source_files_properties(host_table_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)
target_compile_definitions(riffle_host_tests PRIVATE RIFFLE_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(riffle_host_tests riffle_cpu riffle_fiber)

add_test(NAME host.cpu COMMAND riffle_host_tests --gtest_brief=1)
set_property(TEST host.cpu PROPERTY ENVIRONMENT RIFFLE_DEVICE=cpu RIFFLE_CONFIG=)

add_test(NAME host.fiber COMMAND riffle_host_tests --gtest_brief=1)
set_property(TEST host.fiber PROPERTY ENVIRONMENT
  RIFFLE_DEVICE=fiber RIFFLE_CONFIG=${PROJECT_BINARY_DIR}/tests/fiber/fiber.yaml RIFFLE_TEST_ROWS=20011)
