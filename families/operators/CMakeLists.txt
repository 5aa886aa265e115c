ksweep_add_part(operators USES families_common)
ksweep_vectorise(operators)
