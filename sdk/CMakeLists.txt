add_library(ksweep_abi INTERFACE)
add_library(ksweep::abi ALIAS ksweep_abi)
target_include_directories(ksweep_abi INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Only the headers of ksweep/ are installed. The rest is for the host and the plugins of this tree.
add_library(ksweep_expression STATIC expression/expression.cpp)
target_link_libraries(ksweep_expression PUBLIC ksweep::abi fmt::fmt)

# It needs only the standard library, since the recorder loads it into other programs.
file(GLOB signature_sources CONFIGURE_DEPENDS signatures/*.cpp)
add_library(ksweep_signatures STATIC ${signature_sources})
target_link_libraries(ksweep_signatures PUBLIC ksweep::abi)
