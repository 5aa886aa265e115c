# Turns the causes of a run into findings, and holds them against a baseline. It registers itself; see
# findings/conclusions.hpp and session/baseline_judge.hpp.
ksweep_add_part(conclusions OPTIMISE_LESS USES session)
target_link_libraries(ksweep_cli PUBLIC ksweep_conclusions)
