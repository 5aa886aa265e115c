ksweep_add_folders(common kernels)
