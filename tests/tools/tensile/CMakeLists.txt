add_test_program(tensile)
