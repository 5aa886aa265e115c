# ksweep_vectorise(PART) is for a part whose loops touch every element. It may mark them with `#pragma omp simd`, which
# needs no OpenMP library.
function(ksweep_vectorise part)
  target_compile_options(ksweep_${part} PRIVATE -fopenmp-simd -fno-trapping-math $<$<NOT:$<CONFIG:Debug>>:-O3>
                                                $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
endfunction()

ksweep_add_part(simd)
ksweep_vectorise(simd)
target_include_directories(ksweep_simd PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ksweep_simd PUBLIC ksweep::abi)
