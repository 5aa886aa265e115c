target_compile_options(ksweep_functions PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
