ksweep_add_part(lapack USES families_common)
target_link_libraries(ksweep_lapack PUBLIC ksweep_expression)
target_compile_options(ksweep_lapack PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
