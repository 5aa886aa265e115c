add_test_library(toy_model toy_model.cpp)
