add_executable(bare_sgemm bare_sgemm.cpp)
target_link_libraries(bare_sgemm PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(bare_sgemm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
