pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
target_link_libraries(ksweep_run PRIVATE PkgConfig::dw)
