add_test_program()
target_include_directories(pim_model_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
add_test_library(lazy_model lazy_model.cpp)
