add_test_program(builds)

add_test_library(troubled troubled.c)
target_compile_options(troubled PRIVATE -g -O0)
