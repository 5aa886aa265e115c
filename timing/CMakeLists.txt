# How --time repeats a call and reads the clocks. It registers itself; see worker/measurement.hpp.
ksweep_add_part(timing USES worker)
target_link_libraries(ksweep_cli PUBLIC ksweep_timing)
