find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ksweep_test_support STATIC ${sources})
target_include_directories(ksweep_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ksweep_test_support PUBLIC ksweep_run doctest::doctest rapidcheck)
target_compile_definitions(ksweep_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
# Tests spend their time in the program, so they are compiled for a quick build.
target_compile_options(ksweep_test_support PUBLIC -O0)

# add_test_program(NAME) builds the current folder's *_test.cpp into NAME_tests, with one CTest test for each file.
function(add_test_program name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ksweep_test_support)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    add_test(NAME ${name}/${stem} COMMAND ${name}_tests --source-file=*/${stem}.cpp)
    set_tests_properties(${name}/${stem} PROPERTIES TIMEOUT 900)
  endforeach()
endfunction()

# add_test_library(NAME SOURCE...) builds a plugin or library that only tests load, as tests/NAME.so.
function(add_test_library name)
  ksweep_add_plugin(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
