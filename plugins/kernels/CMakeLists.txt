# The providers that compile kernels at run time, for any device that has a KernelRunner.
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ksweep_plugin_kernels STATIC ${sources})
target_link_libraries(ksweep_plugin_kernels PUBLIC ksweep_plugin_common ksweep_expression ksweep_signatures
                      PRIVATE tomlplusplus::tomlplusplus)

file(GLOB device_code CONFIGURE_DEPENDS builtin/device/*.cl tensor/device/*.cl)
ksweep_embed(ksweep_plugin_kernels ${device_code})
