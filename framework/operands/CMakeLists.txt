ksweep_add_part(operands USES space)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
target_link_libraries(ksweep_operands PRIVATE PkgConfig::xxhash)
target_compile_options(ksweep_operands PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
