ksweep_add_part(check_plugin OPTIMISE_LESS USES cli)
