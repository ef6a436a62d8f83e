find_package(benchmark REQUIRED)

add_library(riffle_bench_harness STATIC harness.cpp)
target_link_libraries(riffle_bench_harness
  PUBLIC riffle riffle_internal fmt::fmt PRIVATE benchmark::benchmark)

add_subdirectory(cpu)
add_subdirectory(host)
if(TARGET riffle_cuda)
  add_subdirectory(cuda)
endif()
