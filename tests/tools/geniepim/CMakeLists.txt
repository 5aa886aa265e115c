add_test_program(geniepim)
