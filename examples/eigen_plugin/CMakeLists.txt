cmake_minimum_required(VERSION 3.22)
project(eigen_plugin LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(ksweep REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

ksweep_add_plugin(eigen plugin.cpp)
target_link_libraries(eigen PRIVATE Eigen3::Eigen)

enable_testing()
add_test(NAME rules COMMAND ksweep::ksweep check-plugin $<TARGET_FILE:eigen>)
