add_test_program(builds)

add_test_library(troubled troubled.c)
target_compile_options(troubled PRIVATE -g -O0)

add_test_library(f2c_style f2c_style.c)
target_link_libraries(f2c_style PRIVATE m)
