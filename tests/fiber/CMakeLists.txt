find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)

riffle_add_plugin(fiber
  block.cpp compiler.cpp executor.cpp fenced_memory.cpp module.cpp plugin.cpp schedule.cpp wave.cpp)
riffle_embed(riffle_fiber axes.h hooks.h intrinsics.h)
target_link_libraries(riffle_fiber PRIVATE riffle_gpu riffle_cpu_host Boost::context)
# Only its own config leads to it.
set_target_properties(riffle_fiber PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
configure_file(fiber.yaml fiber.yaml COPYONLY)

set(suite $<TARGET_FILE:riffle_conformance>
  --config ${CMAKE_CURRENT_BINARY_DIR}/fiber.yaml --scale small --complete --gtest_brief=1)
add_test(NAME conformance_fiber_32 COMMAND ${suite} --device fiber:0)
add_test(NAME conformance_fiber_64 COMMAND ${suite} --device fiber:1)

if(RIFFLE_BUILD_SAMPLES)
  foreach(sample IN ITEMS saxpy stencil transpose)
    foreach(ordinal IN ITEMS 0 1)
      add_test(NAME fiber_${sample}_${ordinal} COMMAND riffle_${sample})
      set(environment RIFFLE_CONFIG=${CMAKE_CURRENT_BINARY_DIR}/fiber.yaml RIFFLE_DEVICE=fiber:${ordinal}
        XDG_CONFIG_HOME=${PROJECT_BINARY_DIR}/test-config RIFFLE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
      set_tests_properties(fiber_${sample}_${ordinal} PROPERTIES ENVIRONMENT "${environment}")
    endforeach()
  endforeach()
endif()

# The suite passes as it is, and must fail with each bug of compiler.cpp's table.
function(add_mutation_test mutation device symptom)
  set(filter ${ARGN} */flags.*:*/lengths.*:*/tuning.*)
  list(GET filter 0 filter)
  add_test(NAME fiber_catches_${mutation}
    COMMAND ${CMAKE_COMMAND} -DMUTATION=${mutation} -DSYMPTOM=${symptom}
      "-DSUITE=${suite};--device;${device};--gtest_filter=${filter}"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/ExpectCaught.cmake)
endfunction()
set(wrong_result "call\\.cpp|an illegal address|diverged")
add_mutation_test(narrow_ballot fiber:1 ${wrong_result})
add_mutation_test(missing_barrier fiber:0 ${wrong_result})
add_mutation_test(block_order fiber:0 "deadlock at")
add_mutation_test(misaligned_vector fiber:0 "a misaligned access at")
add_mutation_test(divergent_collective fiber:1 "a wave diverged")
add_mutation_test(stale_generation fiber:1 ${wrong_result})
add_mutation_test(no_nested_sync fiber:0 "loops_test\\.cpp" */loops.transpose*)

# Compiled only so that the compiler and the linter check the kernels.
riffle_sources(checks *_check.cpp)
add_library(riffle_kernel_check OBJECT ${checks})
target_link_libraries(riffle_kernel_check PRIVATE riffle_internal)
target_compile_options(riffle_kernel_check PRIVATE -fno-strict-aliasing)
