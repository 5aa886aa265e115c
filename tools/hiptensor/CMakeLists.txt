ksweep_add_part(hiptensor OPTIMISE_LESS USES tools_common tensor)
