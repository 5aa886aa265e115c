add_test_program()

add_test_library(planted_operators planted_operators.cpp)
target_compile_options(planted_operators PRIVATE -O2)
add_test_library(own_softmax own_softmax.c)
target_include_directories(own_softmax BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/tests/framework/backend/abi-1.1)
