ksweep_add_part(rocblas OPTIMISE_LESS USES tools_common blas)
if(TARGET ksweep_rocblas)
  target_link_libraries(ksweep_rocblas PRIVATE ksweep_signatures)
endif()
