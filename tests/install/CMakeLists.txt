add_test(NAME install
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work -DBINDIR=${CMAKE_INSTALL_BINDIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/UseInstalled.cmake)
set_tests_properties(install PROPERTIES ENVIRONMENT
  "CMAKE_GENERATOR=${CMAKE_GENERATOR};CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")

# Compiled here only so that the compiler and the linter check it.
add_library(riffle_sample_plugin_check OBJECT ${PROJECT_SOURCE_DIR}/samples/plugin/plugin.c)
target_link_libraries(riffle_sample_plugin_check PRIVATE riffle_internal)
