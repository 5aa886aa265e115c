if(TARGET ksweep_blas AND TARGET ksweep_lapack)
  add_test_program(backend signatures blas lapack)
endif()
