ksweep_add_part(reproduce USES cli tools_common signatures)
