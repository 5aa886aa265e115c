add_test_program(libraries)

add_test_library(declaring declaring.c)
target_link_libraries(declaring PRIVATE ${CMAKE_DL_LIBS})

add_library(borrowed SHARED borrowed.c)
set_target_properties(borrowed PROPERTIES C_VISIBILITY_PRESET default)
add_test_library(small_blas small_blas.c)
target_link_libraries(small_blas PRIVATE borrowed)
