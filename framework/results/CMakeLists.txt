ksweep_add_part(results USES function)
