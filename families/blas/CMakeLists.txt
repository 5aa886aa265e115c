ksweep_add_part(blas USES families_common)
target_compile_options(ksweep_blas PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
