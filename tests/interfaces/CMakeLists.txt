add_test_program(interfaces)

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
