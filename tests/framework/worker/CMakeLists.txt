add_test_program(supervisor ktest)

add_library(part SHARED part.c)
set_target_properties(part PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests C_VISIBILITY_PRESET default)

add_test_library(unruly unruly.c)
target_link_libraries(unruly PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)

# The same plugin with a dependency, which the loader finds only where a test says.
add_test_library(dependent unruly.c)
target_compile_definitions(dependent PRIVATE LINKS_PART)
target_link_libraries(dependent PRIVATE part ${CMAKE_DL_LIBS} Threads::Threads)
set_target_properties(dependent PROPERTIES SKIP_BUILD_RPATH ON)

add_test_library(own_outputs own_outputs.cpp)
add_test_library(own_function own_function.cpp)

add_test_library(misbehaving misbehaving.c)
add_test_library(from_the_future misbehaving.c)
target_compile_definitions(from_the_future PRIVATE ABI_MAJOR=99)

add_test_library(troubled troubled.c)
target_compile_options(troubled PRIVATE -g -O0)
