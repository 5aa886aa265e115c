ksweep_add_part(tensor USES families_common)
ksweep_vectorise(tensor)
