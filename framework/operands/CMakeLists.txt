ksweep_add_part(operands USES space)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(ksweep_operands PRIVATE Eigen3::Eigen PkgConfig::xxhash)
target_compile_options(ksweep_operands PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
