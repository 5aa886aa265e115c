add_test_program(sweep backend results blas lapack tensor)

add_test_library(short_sighted short_sighted.c)
