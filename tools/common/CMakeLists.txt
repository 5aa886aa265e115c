ksweep_add_part(tools_common OPTIMISE_LESS USES formats)
find_package(yaml-cpp REQUIRED)
target_link_libraries(ksweep_tools_common PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
