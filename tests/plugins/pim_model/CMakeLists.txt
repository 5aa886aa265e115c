add_test_program(pim)
target_include_directories(pim_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
add_test_library(lazy_model lazy_model.cpp)
