file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ksweep_plugin_common STATIC ${sources})
target_include_directories(ksweep_plugin_common PUBLIC ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(ksweep_plugin_common PUBLIC ksweep_expression fmt::fmt PkgConfig::ffi ${CMAKE_DL_LIBS})
