add_test_program(supervisor)

add_test_library(watched watched.c)
