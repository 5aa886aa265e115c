find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ksweep_test_support STATIC ${sources})
target_include_directories(ksweep_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/framework)
target_link_libraries(ksweep_test_support PUBLIC ksweep::abi fmt::fmt nlohmann_json::nlohmann_json doctest::doctest rapidcheck)
target_compile_definitions(ksweep_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
# Tests spend their time in the program, so they are compiled for a quick build.
target_compile_options(ksweep_test_support PUBLIC -O0)

# add_test_cases(PREFIX PROGRAM STEM) makes a CTest test of each case that the target PROGRAM has from STEM.cpp.
function(add_test_cases prefix program stem)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${program}-${stem}.cmake)
  file(GENERATE OUTPUT ${script} CONTENT "include([[${PROJECT_SOURCE_DIR}/tests/list_cases.cmake]])
add_cases(${prefix} [[$<TARGET_FILE:${program}>]] ${stem})\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# add_test_program([PART...]) builds the current folder's *_test.cpp, with one CTest test for each case. For the folder
# tools/ktest the program is ktest_tests. It links the named parts of ksweep.
function(add_test_program)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/tests OUTPUT_VARIABLE folder)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  list(TRANSFORM ARGN PREPEND ksweep_)
  target_link_libraries(${name}_tests PRIVATE ksweep_test_support ksweep_base ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    add_test_cases(${folder}/${stem} ${name}_tests ${stem})
  endforeach()
endfunction()

# add_test_library(NAME SOURCE...) builds a plugin or library that only tests load, as tests/NAME.so.
function(add_test_library name)
  ksweep_add_plugin(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

# The tests of a family or tool go with it.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt */*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  if(NOT folder STREQUAL fuzz AND (TARGET ksweep_${name} OR NOT folder MATCHES "^(families|tools)/"))
    add_subdirectory(${folder})
  endif()
endforeach()
