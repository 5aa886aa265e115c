ksweep_add_part(record USES cli blas EXCLUDE /recorder/)
if(TARGET ksweep_record)
  add_subdirectory(recorder)
endif()
