add_test_program(backend sweep blas lapack tensor)

file(GLOB sources CONFIGURE_DEPENDS planted/*.cpp)
add_test_library(planted ${sources})

add_test_library(declaring declaring.c)
target_link_libraries(declaring PRIVATE ${CMAKE_DL_LIBS})
