# Passes if the command SUITE fails, with output that matches SYMPTOM, once MUTATION has put its bug
# in the kernels.
set(ENV{RIFFLE_FIBER_MUTATION} ${MUTATION})
execute_process(COMMAND ${SUITE} --gtest_fail_fast
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX REPLACE "[^\n]*: Skipped\n+" "" output "${output}")
message("${output}Exit status: ${status}")

if(output MATCHES "cannot mutate|does not compile")
  message(FATAL_ERROR "${MUTATION} no longer fits the kernels")
elseif(status EQUAL 0)
  message(FATAL_ERROR "${MUTATION} was not caught")
elseif(NOT output MATCHES "${SYMPTOM}")
  message(FATAL_ERROR "${MUTATION} should have shown as: ${SYMPTOM}")
endif()
