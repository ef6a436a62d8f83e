include(GoogleTest)

set(fixtures ${CMAKE_CURRENT_BINARY_DIR}/fixtures)

add_executable(riffle_runtime_tests sandbox.cpp no_compiler_test.cpp plugins_test.cpp values_test.cpp)
target_link_libraries(riffle_runtime_tests PRIVATE riffle_test_support GTest::gtest_main)
target_compile_options(riffle_runtime_tests PRIVATE -O0)
target_compile_definitions(riffle_runtime_tests PRIVATE
  RIFFLE_FIXTURES="${fixtures}" RIFFLE_CPU_PLUGIN="${PROJECT_BINARY_DIR}/lib/riffle/riffle-cpu.so")
gtest_discover_tests(riffle_runtime_tests TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST)

foreach(fixture IN ITEMS toy driverless entryless future incomplete needy short)
  add_library(fixture_${fixture} MODULE fixture_plugin.c)
  target_link_libraries(fixture_${fixture} PRIVATE riffle_internal)
  target_compile_definitions(fixture_${fixture} PRIVATE FIXTURE_${fixture})
  set_target_properties(fixture_${fixture} PROPERTIES
    PREFIX "" OUTPUT_NAME ${fixture} LIBRARY_OUTPUT_DIRECTORY ${fixtures} SKIP_BUILD_RPATH ON)
  add_dependencies(riffle_runtime_tests fixture_${fixture})
endforeach()
set_source_files_properties(fixture_plugin.c PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)

add_library(fixture_dependency SHARED fixture_dependency.c)
set_target_properties(fixture_dependency PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${fixtures}/hidden)
target_link_libraries(fixture_needy PRIVATE fixture_dependency)

add_test(NAME runtime.plugin_abi
  COMMAND ${CMAKE_C_COMPILER} -std=c11 -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror
          -fsyntax-only -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/abi.c)

add_executable(riffle_static_objects static_objects.cpp)
target_link_libraries(riffle_static_objects PRIVATE riffle riffle_internal)
add_test(NAME runtime.static_objects COMMAND riffle_static_objects)
set_tests_properties(runtime.static_objects PROPERTIES ENVIRONMENT
  "XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/test-config;RIFFLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
