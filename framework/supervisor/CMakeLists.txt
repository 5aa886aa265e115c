ksweep_add_part(supervisor USES worker)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
target_link_libraries(ksweep_supervisor PRIVATE PkgConfig::dw)
