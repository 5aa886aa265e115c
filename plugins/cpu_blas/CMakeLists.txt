file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
ksweep_add_plugin(cpu_blas ${sources})
target_link_libraries(cpu_blas PRIVATE ksweep_plugin_common)
