ksweep_add_part(check_plugin USES cli)
