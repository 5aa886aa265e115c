add_test_program()
add_test_library(awkward_family awkward_family.c)
add_test_library(operators operators.cpp)

set(examples ${PROJECT_SOURCE_DIR}/examples)
add_test_library(softmax ${examples}/softmax/family.c)

# The examples that need a library. A test builds them from an installation, so here they are only for the linter.
find_package(Eigen3 REQUIRED NO_MODULE)
add_library(family_examples OBJECT EXCLUDE_FROM_ALL ${examples}/sparse/family.cpp ${examples}/sparse/eigen_plugin.cpp)
set_target_properties(family_examples PROPERTIES UNITY_BUILD OFF)
target_link_libraries(family_examples PRIVATE ksweep::abi Eigen3::Eigen)
foreach(example "dnnl.hpp;softmax/onednn_plugin.cpp" "fftw3.h;fft/fftw_plugin.cpp" "CL/opencl.hpp;device_plugin/plugin.cpp")
  list(POP_FRONT example header source)
  find_path(FOLDER_OF_${header} ${header})
  if(FOLDER_OF_${header})
    target_sources(family_examples PRIVATE ${examples}/${source})
  endif()
endforeach()

# The program with neither families/ nor tools/.
add_executable(ksweep_core ${PROJECT_SOURCE_DIR}/cli/main.cpp)
target_link_libraries(ksweep_core PRIVATE ksweep_cli)
set_target_properties(ksweep_core PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
