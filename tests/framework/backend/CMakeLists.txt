add_test_program()

add_test_library(frozen ${PROJECT_SOURCE_DIR}/examples/minimal_plugin/plugin.c)
target_include_directories(frozen BEFORE PRIVATE abi-1.1)
add_test_library(later_minor later_minor.c)
