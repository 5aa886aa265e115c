add_test_program(product)
add_test_library(rule_breaker plugins/rule_breaker.c)
add_test_library(watched plugins/watched.c)

add_test_library(frozen ${PROJECT_SOURCE_DIR}/examples/minimal_plugin/plugin.c)
add_test_library(later_minor plugins/later_minor.c)
target_include_directories(frozen BEFORE PRIVATE abi-1.1)

# A test builds this example outside the tree. Here it is only for the linter.
find_package(Eigen3 REQUIRED NO_MODULE)
add_library(eigen_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/eigen_plugin/plugin.cpp)
target_link_libraries(eigen_example PRIVATE ksweep::abi Eigen3::Eigen)
