ksweep_add_part(geniepim USES cli)
