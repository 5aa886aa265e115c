ksweep_add_part(formats USES results)
find_package(tomlplusplus REQUIRED)
target_link_libraries(ksweep_formats PRIVATE tomlplusplus::tomlplusplus)
