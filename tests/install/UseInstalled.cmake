# Installs BUILD, moves the prefix, and uses it alone: as a plugin's author and as an application's.

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
    COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "The output lacks: ${pattern}")
  endif()
endfunction()

function(build project folder)
  run(${CMAKE_COMMAND} -S ${SOURCE}/${project} -B ${folder} -DCMAKE_PREFIX_PATH=${prefix})
  run(${CMAKE_COMMAND} --build ${folder})
endfunction()

set(prefix ${WORK}/moved)
set(ENV{XDG_CONFIG_HOME} ${WORK}/config)
set(ENV{XDG_CACHE_HOME} ${WORK}/cache)
unset(ENV{RIFFLE_CACHE_DIR})
unset(ENV{DESTDIR})
file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/installed)
file(RENAME ${WORK}/installed ${prefix})
file(GLOB_RECURSE installed ${prefix}/*)

build(samples/plugin ${WORK}/plugin)
set(config --config ${WORK}/plugin/sample.yaml)
run(${prefix}/${BINDIR}/riffle devices ${config})
expect("sample:0.*cpu:0")

set(suite ${prefix}/${BINDIR}/riffle_conformance --scale small)
run(${suite} ${config} --device sample)
foreach(variant IN ITEMS stable select count)
  expect("OK \\] sample_0/lengths.of_4_bytes/${variant} ")
endforeach()
expect("SKIPPED \\] sample_0/lengths.of_4_bytes/partition_copy ")
run(${suite} --device cpu --complete --gtest_filter=*/text.may_read_no_column)
expect("PASSED  \\] 1 test")

file(GLOB_RECURSE afterwards ${prefix}/*)
if(NOT afterwards STREQUAL installed OR EXISTS ${WORK}/cache)
  message(FATAL_ERROR "The suite wrote in the prefix or in the user's cache")
endif()

build(tests/install/application ${WORK}/application)
set(ENV{RIFFLE_DEVICE} cpu)
run(${WORK}/application/application)
