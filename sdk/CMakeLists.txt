add_library(ksweep_abi INTERFACE)
add_library(ksweep::abi ALIAS ksweep_abi)
target_include_directories(ksweep_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Only the headers of ksweep/ are installed. The rest is for the host and the plugins of this tree.

# It needs only the standard library, since the recorder loads it into other programs. The descriptions are a source
# of their own, so that changing one compiles next to nothing.
file(GLOB signature_sources CONFIGURE_DEPENDS signatures/*.cpp)
file(GLOB descriptions CONFIGURE_DEPENDS signatures/lapack/*.txt)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/description_texts.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${descriptions}" -DOUTPUT=${embedded} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/signatures/embed_descriptions.cmake
  DEPENDS ${descriptions} signatures/embed_descriptions.cmake
  VERBATIM)
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
add_library(ksweep_signatures STATIC ${signature_sources} ${embedded})
target_link_libraries(ksweep_signatures PUBLIC ksweep::abi)

add_library(ksweep_expression STATIC expression/expression.cpp expression/formulas.cpp)
target_link_libraries(ksweep_expression PUBLIC ksweep_signatures fmt::fmt)
