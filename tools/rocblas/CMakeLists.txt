ksweep_add_part(rocblas USES tools_common blas)
