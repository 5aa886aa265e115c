# Gives ksweep_add_plugin, the headers as ksweep::abi, and the program as ksweep::ksweep.
get_filename_component(ksweep_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(ksweep_PREFIX "${ksweep_PREFIX}/../../.." ABSOLUTE)
set(ksweep_PLUGIN_DIR "${ksweep_PREFIX}/lib/ksweep")

if(NOT TARGET ksweep::abi)
  add_library(ksweep::abi INTERFACE IMPORTED)
  set_target_properties(ksweep::abi PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${ksweep_PREFIX}/include")
  add_executable(ksweep::ksweep IMPORTED)
  set_target_properties(ksweep::ksweep PROPERTIES IMPORTED_LOCATION "${ksweep_PREFIX}/bin/ksweep")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/plugin.cmake")
