ksweep_add_part(rocsolver USES cli lapack)
