# The system's interpreter is the one that sees the distribution's NumPy, SciPy and pytest.
find_program(RIFFLE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED
  DOC "A Python with NumPy, SciPy and pytest, for the command's tests")

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REPLACE test_ cli. name ${name})
  add_test(NAME ${name} COMMAND ${RIFFLE_TEST_PYTHON} -B -m pytest -q ${module})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RIFFLE_BIN=$<TARGET_FILE:riffle_cli>)
endforeach()
