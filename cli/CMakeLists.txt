ksweep_add_part(cli OPTIMISE_LESS USES session formats reports interpreters EXCLUDE "/main\\.cpp$")
target_link_libraries(ksweep_cli PRIVATE CLI11::CLI11)
