find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(riffle_cli
  main.cpp nest_flags.cpp parse.cpp progress.cpp report.cpp
  commands/devices.cpp commands/explain.cpp commands/partition.cpp
  files/mapping.cpp files/output_set.cpp
  npy/column.cpp npy/dtype.cpp npy/header.cpp npy/literal.cpp)
set_target_properties(riffle_cli PROPERTIES OUTPUT_NAME riffle)
target_link_libraries(riffle_cli
  PRIVATE riffle riffle_internal CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
