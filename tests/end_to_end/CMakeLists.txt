add_test_program()
target_sources(end_to_end_tests PRIVATE installation.cpp)

# A test builds this example outside the tree. Here it is only for the linter.
find_package(Eigen3 REQUIRED NO_MODULE)
add_library(eigen_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/eigen_plugin/plugin.cpp)
target_link_libraries(eigen_example PRIVATE ksweep::abi Eigen3::Eigen)
