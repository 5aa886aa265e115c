ksweep_add_part(reproduce OPTIMISE_LESS USES cli tools_common signatures)
