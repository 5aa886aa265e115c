add_test_program()
