# The providers that compile kernels at run time, for any device that has a KernelRunner.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
find_package(tomlplusplus REQUIRED)

target_sources(ksweep_plugin_common PRIVATE tensor/tensor_call.cpp)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cpp builtin/*.cpp source/*.cpp tensor/kernels/*.cpp)
add_library(ksweep_plugin_kernels STATIC ${sources})
target_link_libraries(ksweep_plugin_kernels PUBLIC ksweep_plugin_common ksweep_expression PRIVATE tomlplusplus::tomlplusplus)

file(GLOB device_code CONFIGURE_DEPENDS builtin/device/*.cl tensor/device/*.cl)
ksweep_embed(ksweep_plugin_kernels ${device_code})
