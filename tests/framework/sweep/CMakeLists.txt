add_test_program(sweep results blas lapack tensor)
