ksweep_add_part(record OPTIMISE_LESS USES cli blas EXCLUDE /recorder/)
if(TARGET ksweep_record)
  add_subdirectory(recorder)
endif()
