ksweep_add_part(blas USES families_common)
ksweep_vectorise(blas)
