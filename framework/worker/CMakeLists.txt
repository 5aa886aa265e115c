ksweep_add_part(worker USES protocol)
