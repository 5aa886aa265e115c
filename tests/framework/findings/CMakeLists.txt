add_test_program(findings conclusions blas)

add_test_library(worsening worsening.c)
add_test_library(inheriting inheriting.c)
add_test_library(declining declining.c)
