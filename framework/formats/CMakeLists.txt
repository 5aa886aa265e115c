find_package(tomlplusplus REQUIRED)
target_link_libraries(ksweep_formats PRIVATE tomlplusplus::tomlplusplus)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB program_parts CONFIGURE_DEPENDS formats/ktest/program/*.in)
ksweep_embed(ksweep_formats ${program_parts})
