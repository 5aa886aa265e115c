# The program is made of parts, one for each folder. Linking a part takes all its objects, so that what registers
# itself is there although nothing names it.

# ksweep_add_part(NAME [OPTIMISE_LESS] [USES PART...] [EXCLUDE REGEX]) builds the sources of the current folder as
# ksweep_NAME. It is left out if a part that it uses is, which `if(TARGET ksweep_NAME)` tells. OPTIMISE_LESS is for
# a part in which a run spends little time. It then compiles in two thirds of the time.
function(ksweep_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part OPTIMISE_LESS EXCLUDE USES)
  list(TRANSFORM part_USES PREPEND ksweep_)
  foreach(used IN LISTS part_USES)
    if(NOT TARGET ${used})
      message(NOTICE "${name} is left out: it needs ${used}")
      return()
    endif()
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(part_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${part_EXCLUDE})
  endif()
  add_library(ksweep_${name} STATIC ${sources})
  target_link_libraries(ksweep_${name} PUBLIC ${part_USES} INTERFACE $<TARGET_OBJECTS:ksweep_${name}>)
  if(part_OPTIMISE_LESS)
    target_compile_options(ksweep_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

# ksweep_add_folders([FIRST...]) adds each folder below the current one that has a CMakeLists.txt, the named ones first.
function(ksweep_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM lists REPLACE "/CMakeLists.txt" "")
  set(folders ${ARGN} ${lists})
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    if(folder IN_LIST lists)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# ksweep_parts_below(FOLDER VARIABLE) lists the parts of the folders below FOLDER.
function(ksweep_parts_below folder variable)
  set(parts "")
  get_property(folders DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    get_property(targets DIRECTORY ${below} PROPERTY BUILDSYSTEM_TARGETS)
    list(FILTER targets INCLUDE REGEX "^ksweep_")
    list(APPEND parts ${targets})
  endforeach()
  set(${variable} ${parts} PARENT_SCOPE)
endfunction()
