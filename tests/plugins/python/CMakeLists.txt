if(NOT TARGET python)
  return()
endif()
add_test_program()
# The system's, since the first on the PATH may have no NumPy.
find_program(KSWEEP_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
target_compile_definitions(python_tests PRIVATE TEST_PYTHON="${KSWEEP_TEST_PYTHON}")

add_library(stand_in_cuda MODULE stand_in/cuda_driver.c)
set_target_properties(stand_in_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/stand_in_cuda)
add_dependencies(python_tests stand_in_cuda)
