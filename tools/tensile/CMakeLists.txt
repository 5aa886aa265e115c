ksweep_add_part(tensile USES cli tools_common blas)
