ksweep_add_part(session USES findings)
