add_library(slowed_blas MODULE slowed_blas.cpp)
target_link_libraries(slowed_blas PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(slowed_blas PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
