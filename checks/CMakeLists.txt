# Checks of a library's conduct that hold for any function. Each registers itself; see worker/conduct_check.hpp.
ksweep_add_part(checks USES worker)
target_link_libraries(ksweep_cli PUBLIC ksweep_checks)
