add_test_program(input)
