add_test_program()
add_test_library(inconsiderate inconsiderate.c)
target_link_libraries(inconsiderate PRIVATE Threads::Threads m)
set_target_properties(inconsiderate PROPERTIES C_VISIBILITY_PRESET default)
