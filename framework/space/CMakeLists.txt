ksweep_add_part(space USES base)
