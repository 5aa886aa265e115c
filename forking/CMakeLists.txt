ksweep_add_part(forking OPTIMISE_LESS USES supervisor)
