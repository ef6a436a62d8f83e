find_package(GTest REQUIRED)

add_subdirectory(unit)
add_subdirectory(conformance)
add_subdirectory(cli)
