ksweep_add_part(lapack USES families_common)
target_compile_options(ksweep_lapack PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
