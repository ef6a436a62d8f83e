find_package(hwy REQUIRED CONFIG)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Compiles and loads code for the host. The tests' fiber plugin uses it too.
add_library(riffle_cpu_host STATIC host.cpp text/compiler.cpp text/library.cpp)
target_link_libraries(riffle_cpu_host PUBLIC riffle_plugin_common PRIVATE ${CMAKE_DL_LIBS})

riffle_add_plugin(cpu
  bucket_layout.cpp buckets.cpp classify.cpp combiner.cpp compress.cpp counting_sort.cpp
  grouping.cpp id_kernels.cpp identify.cpp indexed.cpp memory.cpp permute.cpp plugin.cpp policy.cpp
  predicate.cpp scatter.cpp team.cpp text/operator_text.cpp two_way.cpp)
riffle_embed(riffle_cpu text/classify_text.cpp text/identify_text.cpp text/keys.h text/rows.h)
target_link_libraries(riffle_cpu PRIVATE riffle_cpu_host hwy::hwy OpenMP::OpenMP_CXX)
# OpenMP's threads outlive the last call, so their code must never be unloaded.
target_link_options(riffle_cpu PRIVATE LINKER:-z,nodelete)

# The kernels need vectors of a fixed length, so Arm runs NEON.
target_compile_definitions(riffle_cpu PRIVATE HWY_WANT_AVX3_DL
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Without merged constants, GCC copies Highway's shuffle tables to the stack at each use.
set_source_files_properties(classify.cpp compress.cpp PROPERTIES
  COMPILE_OPTIONS "-fmerge-all-constants;-fno-strict-aliasing")
# These loops are left to the compiler, which at -O2 vectorises none of unknown length.
set_source_files_properties(identify.cpp id_kernels.cpp PROPERTIES
  COMPILE_OPTIONS "-ftree-vectorize;-fno-trapping-math")

# Compiled here only so that the compiler and the linter check them.
add_library(riffle_cpu_text OBJECT text/classify_text.cpp text/identify_text.cpp)
target_link_libraries(riffle_cpu_text PRIVATE riffle_internal)
