pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp common/lapack/*.cpp)
add_library(ksweep_plugin_common STATIC ${sources})
target_include_directories(ksweep_plugin_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ksweep_plugin_common PUBLIC ksweep::abi fmt::fmt PkgConfig::ffi ${CMAKE_DL_LIBS})

file(GLOB plugin_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(plugin_list IN LISTS plugin_lists)
  cmake_path(GET plugin_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
