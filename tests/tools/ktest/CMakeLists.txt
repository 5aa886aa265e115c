add_test_program()

add_test_library(careless_generator careless_generator.c)
