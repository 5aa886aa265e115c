add_test_program(operands)
