add_test_program(core)

add_test_library(misbehaving plugins/misbehaving.c)
add_test_library(from_the_future plugins/misbehaving.c)
target_compile_definitions(from_the_future PRIVATE ABI_MAJOR=99)
add_test_library(own_function plugins/own_function.cpp)

file(GLOB sources CONFIGURE_DEPENDS planted/*.cpp)
add_test_library(planted ${sources})
