target_link_libraries(ksweep_backend PRIVATE Boost::filesystem ${CMAKE_DL_LIBS})
pkg_check_modules(elf REQUIRED IMPORTED_TARGET libelf)
target_link_libraries(ksweep_backend PRIVATE PkgConfig::elf)
