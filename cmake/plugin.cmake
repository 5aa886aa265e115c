add_library(ksweep_abi INTERFACE)
add_library(ksweep::abi ALIAS ksweep_abi)
target_include_directories(ksweep_abi INTERFACE ${PROJECT_SOURCE_DIR}/framework/include)

# ksweep_add_plugin(NAME SOURCE...) builds NAME.so where the program looks for plugins.
function(ksweep_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE ksweep::abi)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ksweep)
endfunction()
