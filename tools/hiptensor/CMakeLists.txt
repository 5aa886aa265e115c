ksweep_add_part(hiptensor USES tools_common tensor)
