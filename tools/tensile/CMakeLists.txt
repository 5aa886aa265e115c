ksweep_add_part(tensile OPTIMISE_LESS USES cli tools_common blas)
