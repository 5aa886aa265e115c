ksweep_add_part(families_common USES function signatures)
target_compile_options(ksweep_families_common PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
