ksweep_add_part(protocol USES family results)
