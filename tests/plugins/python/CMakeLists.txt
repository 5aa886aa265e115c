if(NOT TARGET python)
  return()
endif()
add_test_program()
# The system's, since the first on the PATH may have no NumPy.
find_program(KSWEEP_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
target_compile_definitions(python_tests PRIVATE TEST_PYTHON="${KSWEEP_TEST_PYTHON}")
