ksweep_add_part(sweep USES function)
