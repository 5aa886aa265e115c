ksweep_add_part(function USES operands)
target_compile_options(ksweep_function PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
