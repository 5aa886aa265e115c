add_test_program(plugin_kernels)

# HIP's compilers need no GPU, but the plugin does, so this test links the compiler itself.
function(add_hip_compiler_test platform architecture)
  if(NOT TARGET ksweep_hip_compiler_${platform})
    return()
  endif()
  set(name hip_compiler_${platform}_tests)
  add_executable(${name} hip/compiler_test.cpp)
  target_link_libraries(${name} PRIVATE ksweep_test_support ksweep_base ksweep_hip_compiler_${platform})
  target_compile_definitions(${name} PRIVATE ARCHITECTURE="${architecture}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test_cases(plugins/kernels/hip_compiler_${architecture} ${name} compiler_test)
endfunction()

add_hip_compiler_test(amd gfx90a)
add_hip_compiler_test(nvidia sm_90)
