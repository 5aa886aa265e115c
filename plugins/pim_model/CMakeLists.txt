find_package(tomlplusplus REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
ksweep_add_plugin(pim_model ${sources} ../kernels/toml_input.cpp)
target_include_directories(pim_model PRIVATE ..)
target_link_libraries(pim_model PRIVATE fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_options(pim_model PRIVATE $<$<CONFIG:Release>:-O3>) # studies have millions of rows
