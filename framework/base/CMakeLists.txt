ksweep_add_part(base)
target_include_directories(ksweep_base PUBLIC ${PROJECT_SOURCE_DIR}/framework ${PROJECT_SOURCE_DIR})
target_compile_definitions(ksweep_base PUBLIC KSWEEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(ksweep_base PUBLIC ksweep::abi fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
