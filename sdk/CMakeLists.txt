add_library(ksweep_abi INTERFACE)
add_library(ksweep::abi ALIAS ksweep_abi)
target_include_directories(ksweep_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Only the headers of ksweep/ are installed. This is for the host and the plugins of this tree.
add_library(ksweep_expression STATIC expression/expression.cpp)
target_link_libraries(ksweep_expression PUBLIC ksweep::abi fmt::fmt)
