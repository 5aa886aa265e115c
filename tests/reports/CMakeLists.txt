add_test_program(reports blas lapack tensor)
add_test_library(toy_model toy_model.cpp)
add_test_library(choosy choosy.cpp)

# Python reads the reports with parsers other than those that wrote them, and drives the page in Chromium.
# The system's Python comes first, since that is the one for which packages install Selenium.
find_program(KSWEEP_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name formats_test page_test)
  add_test(NAME reports/${name} COMMAND ${KSWEEP_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(reports/${name} PROPERTIES TIMEOUT 900 ENVIRONMENT KSWEEP_BUILD=${PROJECT_BINARY_DIR}
                                                 SKIP_REGULAR_EXPRESSION "SKIPPED")
endforeach()
