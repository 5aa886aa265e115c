# What the build needs, from conda-forge, for a machine on which you are not root. See docs/installing.md.
name: ksweep
channels:
  - conda-forge
dependencies:
  - gcc_linux-64
  - gxx_linux-64
  - sysroot_linux-64=2.28 # the glibc of RHEL 8
  - cmake
  - ninja
  - pkg-config
  - cli11
  - dlpack
  - eigen
  - elfutils
  - fmt
  - libboost-devel
  - libffi
  - libblas # OpenBLAS, as the default library to test
  - liblapack
  - nlohmann_json
  - pugixml
  - python # its headers, for the plugin
  - simdjson
  - tomlplusplus
  - xxhash
  - yaml-cpp
  - liblzma-devel # this and zlib are named by the pkg-config files of elfutils
  - zlib
