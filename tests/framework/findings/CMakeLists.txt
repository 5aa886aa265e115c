add_test_program(baselines)

add_test_library(worsening worsening.c)
add_test_library(declining declining.c)
