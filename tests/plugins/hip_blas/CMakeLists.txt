# Stand-ins for AMD's libraries, so that the real hip_blas.amd runs with no GPU. They go into folders of tests/hip/:
# `runtime`, `other_runtime`, and one for the libraries of each release of ROCm.
if(NOT TARGET hip_blas.amd)
  return()
endif()
add_test_program()

function(add_stand_in target folder name version)
  add_library(${target} SHARED ${ARGN})
  string(REGEX MATCH "^[0-9]+" major ${version})
  # With no run path, each finds the others as a user's libraries would: by LD_LIBRARY_PATH.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} VERSION ${version} SOVERSION ${major}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/hip/${folder} SKIP_BUILD_RPATH ON)
  add_dependencies(hip_blas_tests ${target})
endfunction()

add_library(stand_in_runtime_code OBJECT stand_in/runtime.cpp stand_in/virtual_memory.cpp)
target_compile_definitions(stand_in_runtime_code PRIVATE __HIP_PLATFORM_AMD__)
target_include_directories(stand_in_runtime_code SYSTEM PRIVATE ${HIP_INCLUDE_DIR})
add_stand_in(stand_in_runtime runtime amdhip64 ${KSWEEP_HIP_VERSION} $<TARGET_OBJECTS:stand_in_runtime_code>)
add_stand_in(stand_in_other_runtime other_runtime amdhip64 99.0 $<TARGET_OBJECTS:stand_in_runtime_code>)

add_library(stand_in_call OBJECT stand_in/call.cpp)
add_library(stand_in_hipblas OBJECT stand_in/hipblas.cpp stand_in/gemm_ex.cpp)
add_library(stand_in_hipsolver OBJECT stand_in/hipsolver.cpp)
add_library(stand_in_lapack OBJECT stand_in/lapack.cpp)

function(add_release folder rocm library version runtime)
  set(target stand_in_${library}_${folder})
  add_stand_in(${target} ${folder} ${library} ${version} stand_in/${library}_release.cpp)
  target_compile_definitions(${target} PRIVATE ROCM=${rocm})
  target_link_libraries(${target} PRIVATE stand_in_${library} stand_in_call stand_in_lapack ${runtime} ${CMAKE_DL_LIBS})
endfunction()

add_release(rocm5 5 hipblas 1.1 stand_in_runtime)
add_release(rocm5 5 hipsolver 0.1 stand_in_runtime)
add_release(rocm6 6 hipblas 2.2 stand_in_runtime)
add_release(rocm6 6 hipsolver 0.2 stand_in_runtime)
add_release(rocm7 7 hipblas 3.0 stand_in_runtime)
add_release(rocm7 7 hipsolver 1.0 stand_in_runtime)
add_release(other_rocm 7 hipblas 3.0 stand_in_other_runtime)
