ksweep_add_part(backend USES function)
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
target_link_libraries(ksweep_backend PRIVATE Boost::filesystem PkgConfig::elf)
