find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
target_link_libraries(ksweep_formats PRIVATE tomlplusplus::tomlplusplus yaml-cpp)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB program_parts CONFIGURE_DEPENDS formats/ktest/program/*.in)
ksweep_embed(ksweep_formats ${program_parts})
