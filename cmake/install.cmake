# The program finds everything relative to itself, so the layout is fixed and an installation can be moved. The build
# folder has the same layout, and serves as a prefix too.
include(CMakePackageConfigHelpers)
set(root ${PROJECT_BINARY_DIR})

# ksweep_ship(FILE PATH [OPTION...]) configures a file into the build folder, and installs it at the same path.
function(ksweep_ship file path)
  configure_file(${file} ${root}/${path} ${ARGN})
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${root}/${path} DESTINATION ${folder})
endfunction()

# ksweep_ship_folder(FOLDER PATH) links a folder into the build folder, and installs a copy.
function(ksweep_ship_folder folder path)
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${path} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION ${path} PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
endfunction()

install(TARGETS ksweep RUNTIME DESTINATION bin)
install(TARGETS worker_library LIBRARY DESTINATION lib/ksweep/internal)
get_property(plugin_folders DIRECTORY plugins PROPERTY SUBDIRECTORIES)
foreach(folder IN LISTS plugin_folders)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(output ${target} LIBRARY_OUTPUT_DIRECTORY)
    if(type STREQUAL MODULE_LIBRARY AND output STREQUAL ${root}/lib/ksweep)
      install(TARGETS ${target} LIBRARY DESTINATION lib/ksweep)
    endif()
  endforeach()
endforeach()

file(GLOB_RECURSE configs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} configs/*)
foreach(config IN LISTS configs)
  ksweep_ship(${config} share/ksweep/${config} COPYONLY)
endforeach()

ksweep_ship_folder(sdk/ksweep include/ksweep)
ksweep_ship_folder(examples share/ksweep/examples)
ksweep_ship_folder(python share/ksweep/python)
ksweep_ship(cmake/kit/ksweep.pc.in share/pkgconfig/ksweep.pc @ONLY)
ksweep_ship(cmake/kit/ksweepConfig.cmake lib/cmake/ksweep/ksweepConfig.cmake COPYONLY)
ksweep_ship(cmake/plugin.cmake lib/cmake/ksweep/plugin.cmake COPYONLY)
write_basic_package_version_file(${root}/lib/cmake/ksweep/ksweepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${root}/lib/cmake/ksweep/ksweepConfigVersion.cmake DESTINATION lib/cmake/ksweep)

ksweep_ship(cmake/kit/completion.bash share/bash-completion/completions/ksweep COPYONLY)
if(NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY ${root}/share/man/man1)
  add_custom_command(OUTPUT ${root}/share/man/man1/ksweep.1 COMMAND ksweep manual > ${root}/share/man/man1/ksweep.1
                     DEPENDS ksweep)
  add_custom_target(manual ALL DEPENDS ${root}/share/man/man1/ksweep.1)
  install(FILES ${root}/share/man/man1/ksweep.1 DESTINATION share/man/man1)
endif()

install(FILES README.md CHANGELOG.md DESTINATION share/doc/ksweep)
install(DIRECTORY docs DESTINATION share/doc/ksweep)
install(FILES LICENSE DESTINATION share/doc/ksweep RENAME copyright)
# These are compiled into the program.
foreach(package libcli11-dev libeigen3-dev libxxhash-dev nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION share/doc/ksweep/licences RENAME ${package} OPTIONAL)
endforeach()
