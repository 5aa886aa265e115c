ksweep_add_part(tensor USES families_common)
target_compile_options(ksweep_tensor PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
