# CPack runs this on the staged files. Its own scan would make everyone install the GPU runtimes, although a plugin that
# cannot load only says so. The plugin for NVIDIA is left out, since the CUDA toolkit is seldom Debian's.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()

set(staged ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
set(arguments -dDepends -e${staged}/bin/ksweep)
file(GLOB_RECURSE libraries ${staged}/lib/ksweep/*.so)
list(FILTER libraries EXCLUDE REGEX "nvidia\\.so$")
foreach(library IN LISTS libraries)
  if(library MATCHES "/hip_[^/]*$")
    list(APPEND arguments -dSuggests -e${library})
  elseif(library MATCHES "/opencl_[^/]*$")
    list(APPEND arguments -dRecommends -e${library})
  else()
    list(APPEND arguments -dDepends -e${library})
  endif()
endforeach()

set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${scratch}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${arguments} WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE found
                COMMAND_ERROR_IS_FATAL ANY)

# The libraries under test are opened at run time, so no scan finds them.
set(Depends "libopenblas0 | libblas.so.3")
set(Recommends "libclblast1, pocl-opencl-icd | opencl-icd")
set(Suggests "bash-completion, g++, pkg-config")
foreach(field Depends Recommends Suggests)
  if(found MATCHES "shlibs:${field}=([^\n]*)")
    string(PREPEND ${field} "${CMAKE_MATCH_1}, ")
  endif()
  string(TOUPPER ${field} name)
  set(CPACK_DEBIAN_PACKAGE_${name} "${${field}}")
endforeach()
