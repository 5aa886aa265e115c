ksweep_add_folders(common reproduce)
