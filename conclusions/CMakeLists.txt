# Turns the causes of a run into findings: their rules, words and roots. It registers itself; see findings/conclusions.hpp.
ksweep_add_part(conclusions USES findings)
target_link_libraries(ksweep_cli PUBLIC ksweep_conclusions)
