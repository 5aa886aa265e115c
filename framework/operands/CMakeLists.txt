pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
target_include_directories(ksweep_operands PRIVATE ${RANDOM123_INCLUDE_DIR})
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(ksweep_operands PRIVATE Eigen3::Eigen PkgConfig::xxhash Threads::Threads)
target_compile_options(ksweep_operands PRIVATE $<$<CONFIG:Release>:-O3>) # it touches every element
