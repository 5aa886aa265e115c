# `cpack` in the build folder makes a .deb and a tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The ksweep authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "test framework for numerical libraries and kernels")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "ksweep loads a backend as a plugin, walks the functions and options that it
offers, checks every result, and reduces what fails to a few small cases.")
string(TOLOWER "ksweep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_dependencies.cmake)
include(CPack)
