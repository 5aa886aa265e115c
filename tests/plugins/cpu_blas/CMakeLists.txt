add_test_program()

add_library(borrowed SHARED borrowed.c)
set_target_properties(borrowed PROPERTIES C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test_library(small_blas small_blas.c)
target_link_libraries(small_blas PRIVATE borrowed)

add_test_library(f2c_style f2c_style.c)
target_link_libraries(f2c_style PRIVATE m)

add_test_library(vendor_names vendor_names.c)
set_target_properties(vendor_names PROPERTIES C_VISIBILITY_PRESET default)

find_package(OpenCL QUIET)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
if(OpenCL_FOUND AND CLBLAST_INCLUDE_DIR)
  add_test_library(half_clblast half_clblast.c)
  set_target_properties(half_clblast PROPERTIES C_VISIBILITY_PRESET default)
  target_include_directories(half_clblast SYSTEM PRIVATE ${CLBLAST_INCLUDE_DIR})
  target_link_libraries(half_clblast PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
endif()

add_test_library(conditional_faults conditional_faults.c)
target_link_libraries(conditional_faults PRIVATE m)
set_target_properties(conditional_faults PROPERTIES C_VISIBILITY_PRESET default)
add_test_library(threads_by_variable threads_by_variable.c)
set_target_properties(threads_by_variable PROPERTIES C_VISIBILITY_PRESET default)
add_test_library(careless_checks careless_checks.c)
set_target_properties(careless_checks PROPERTIES C_VISIBILITY_PRESET default)
