cmake_minimum_required(VERSION 3.22)
project(ksweep VERSION 0.1.0 LANGUAGES C CXX)

option(KSWEEP_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(KSWEEP_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction into FMA would make generated data depend on the machine.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${KSWEEP_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

include(cmake/plugin.cmake)
add_subdirectory(framework)
add_subdirectory(plugins)

# The program finds suites relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ksweep)
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*)
foreach(suite IN LISTS suites)
  configure_file(${suite} share/ksweep/${suite} COPYONLY)
endforeach()

if(KSWEEP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
