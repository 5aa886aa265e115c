ksweep_add_part(operands USES space simd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
target_link_libraries(ksweep_operands PRIVATE PkgConfig::xxhash)
ksweep_vectorise(operands)
