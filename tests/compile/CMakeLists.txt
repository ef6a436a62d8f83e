option(RIFFLE_REQUIRE_TOOLCHAINS "Fail where a GPU compiler that the tests use is missing" OFF)
set(RIFFLE_NEWER_HIP "" CACHE PATH "A HIP that knows gfx942 and gfx1100; see scripts/install-hip")
find_program(RIFFLE_READELF NAMES llvm-readelf llvm-readelf-19 llvm-readelf-18 llvm-readelf-15
  HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES llvm/bin)

riffle_sources(sources *.cpp)
add_executable(riffle_compile_tests ${sources})
target_link_libraries(riffle_compile_tests PRIVATE riffle_test_support)
target_compile_options(riffle_compile_tests PRIVATE -O1)

# add_compile_tests(PLUGIN WHAT_IT_NEEDS DEVICE...) runs the tests on each stand-in, if the target
# PLUGIN exists.
function(add_compile_tests plugin needs)
  if(NOT TARGET ${plugin} AND RIFFLE_REQUIRE_TOOLCHAINS)
    message(SEND_ERROR "RIFFLE_REQUIRE_TOOLCHAINS is on, and ${ARGN} need ${needs}")
  endif()
  foreach(device IN LISTS ARGN)
    string(REPLACE ":" "_" name compile_${device})
    if(NOT TARGET ${plugin})
      add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${device} needs ${needs}")
      set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
      continue()
    endif()
    add_test(NAME ${name} COMMAND riffle_compile_tests --gtest_brief=1 ${device})
    set(environment ${extra_environment}
      RIFFLE_PLUGIN_PATH=$<TARGET_FILE_DIR:${plugin}>
      RIFFLE_CONFIG=
      RIFFLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache
      XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}/config
      READELF=${RIFFLE_READELF})
    set_tests_properties(${name} PROPERTIES LABELS compile ENVIRONMENT "${environment}")
  endforeach()
endfunction()

add_compile_tests(riffle_cuda "the CUDA Toolkit" cuda:sm_75 cuda:sm_80 cuda:sm_90 cuda:sm_100)

if(TARGET riffle_rocm AND RIFFLE_READELF)
  add_library(riffle_rocm_installed ALIAS riffle_rocm)
  if(RIFFLE_NEWER_HIP)
    # The same objects, linked to the newer libraries.
    riffle_add_plugin(rocm_newer $<TARGET_OBJECTS:riffle_rocm_objects>)
    set_target_properties(riffle_rocm_newer PROPERTIES
      OUTPUT_NAME riffle-rocm LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/newer)
    set(libraries libhiprtc.so libamdhip64.so libamd_comgr.so)
    list(TRANSFORM libraries PREPEND ${RIFFLE_NEWER_HIP}/lib/)
    target_link_libraries(riffle_rocm_newer PRIVATE riffle_gpu ${libraries})
  endif()
endif()
add_compile_tests(riffle_rocm_installed "HIP and llvm-readelf" rocm:gfx90a rocm:gfx1030)

# conda-forge's libraries need its own libstdc++, and the process would load the system's first.
if(EXISTS ${RIFFLE_NEWER_HIP}/conda-meta)
  set(extra_environment LD_PRELOAD=${RIFFLE_NEWER_HIP}/lib/libstdc++.so.6)
endif()
add_compile_tests(riffle_rocm_newer "HIP, llvm-readelf and RIFFLE_NEWER_HIP" rocm:gfx942 rocm:gfx1100)
