ksweep_add_part(rocsolver OPTIMISE_LESS USES cli lapack)
