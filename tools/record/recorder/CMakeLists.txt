# `ksweep record` loads this into another program. It brings its own C++ library, to load little there.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
get_target_property(signature_sources ksweep_signatures SOURCES) # compiled again, with no sanitizer
add_library(recorder MODULE ${sources} ${signature_sources})
add_dependencies(recorder ksweep_signatures) # which generates one of those sources
list(GET signature_sources -1 descriptions)
set_source_files_properties(${descriptions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
target_include_directories(recorder PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(recorder PRIVATE ksweep::abi)
target_link_options(recorder PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_options(recorder PRIVATE -fno-sanitize=all) # a sanitizer must come first in a process
target_link_options(recorder PRIVATE -fno-sanitize=all)
set_target_properties(recorder PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ksweep/preload)
add_dependencies(ksweep recorder)
install(TARGETS recorder LIBRARY DESTINATION lib/ksweep/preload)
