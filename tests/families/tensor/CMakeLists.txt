add_test_program()

add_test_library(planted_tensors planted_tensors.cpp)
