find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

riffle_sources(sources *.cpp */*.cpp)
add_executable(riffle_cli ${sources})
set_target_properties(riffle_cli PROPERTIES OUTPUT_NAME riffle)
target_link_libraries(riffle_cli PRIVATE riffle riffle_internal CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX Threads::Threads)
riffle_precompile(riffle_cli <nlohmann/json.hpp>)
