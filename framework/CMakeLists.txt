# Each folder is a library that may use the folders before it. Its own CMakeLists.txt names what else it needs.
set(below ksweep::abi fmt::fmt)
foreach(folder space operands functions results backend family formats report run)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(ksweep_${folder} STATIC ${sources})
  target_include_directories(ksweep_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(ksweep_${folder} PUBLIC ${below})
  include(${folder}/CMakeLists.txt OPTIONAL)
  set(below ksweep_${folder})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ksweep ${sources})
target_link_libraries(ksweep PRIVATE ksweep_run CLI11::CLI11)
