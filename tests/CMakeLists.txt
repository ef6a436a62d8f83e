find_package(GTest REQUIRED)

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(conformance)
add_subdirectory(fiber)
add_subdirectory(runtime)
add_subdirectory(cli)
