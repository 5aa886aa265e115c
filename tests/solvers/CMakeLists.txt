add_test_program(solvers)
add_test_library(tampering tampering.cpp)
target_link_libraries(tampering PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(tampering PRIVATE -O0)
