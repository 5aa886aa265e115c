add_test_program(operands)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(operands_tests PRIVATE Eigen3::Eigen)
