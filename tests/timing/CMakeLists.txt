add_test_program()
add_test_library(queued_device queued_device.cpp)
target_include_directories(queued_device PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
